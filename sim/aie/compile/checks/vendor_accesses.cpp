#include "sim/aie/compile/checks/vendor_accesses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "sim/aie/compile/checks/surprises.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/guest_headers.hpp"

namespace tilesim::compile {
namespace {

// Without its template arguments, and empty unless the function is AMD's.
llvm::StringRef vendor_name(const llvm::Function* function) {
  const llvm::DISubprogram* source = function != nullptr ? function->getSubprogram() : nullptr;
  if (source == nullptr || !is_vendor_header(source->getFilename())) return "";
  return source->getName().split('<').first;
}

void promote_variables(llvm::Function& function) {
  llvm::SmallVector<llvm::AllocaInst*> variables;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (variable != nullptr && llvm::isAllocaPromotable(variable)) variables.push_back(variable);
  }
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(variables, dominators);
}

bool is_floor_ptr(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr && vendor_name(call->getCalledFunction()) == "floor_ptr";
}

bool is_granule(const llvm::Value* address) {
  return address != nullptr && is_floor_ptr(llvm::getUnderlyingObject(address, 0));
}

// A granule that is passed by reference would be loaded elsewhere, so pass a copy.
void copy_referenced_granules(llvm::CallInst& call) {
  for (llvm::Use& argument : call.args()) {
    const std::uint64_t bytes = call.getParamDereferenceableBytes(argument.getOperandNo());
    if (bytes == 0 || !is_granule(argument)) continue;
    llvm::IRBuilder<> builder(&call.getFunction()->getEntryBlock().front());
    auto* type = llvm::FixedVectorType::get(builder.getInt8Ty(), bytes);
    llvm::Value* copy = builder.CreateAlloca(type);
    builder.SetInsertPoint(&call);
    builder.CreateStore(emit_operation(builder, aie::Opcode::load_granule, type, {argument}), copy);
    argument.set(copy);
  }
}

// A member of a vector, which reaches each granule from floor_ptr(address).
void mark_granules(llvm::Function& function, aie::Opcode intent) {
  promote_variables(function);
  const std::uint64_t bytes = function.getParamDereferenceableOrNullBytes(0);  // Of `this`.
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::IRBuilder<> builder(&instruction);
    if (is_floor_ptr(&instruction)) {
      emit_operation(builder, intent, builder.getVoidTy(),
                     {instruction.getOperand(0), builder.getInt32(bytes)});
    }
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) copy_referenced_granules(*call);
    llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (!is_granule(address)) continue;
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      emit_operation(builder, aie::Opcode::store_granule, builder.getVoidTy(),
                     {address, store->getValueOperand()});
    } else {
      instruction.replaceAllUsesWith(
          emit_operation(builder, aie::Opcode::load_granule, instruction.getType(), {address}));
    }
    instruction.eraseFromParent();
  }
}

llvm::Value* rounded_down(llvm::IRBuilder<>& builder, llvm::Value* address, llvm::Value* bytes) {
  return builder.CreateIntrinsic(llvm::Intrinsic::ptrmask, {address->getType(), bytes->getType()},
                                 {address, builder.CreateNeg(bytes)});
}

// The first parameter is the address, and the last the multiple to round it down to.
void round_address_down(llvm::Function& function) {
  llvm::Argument* address = function.getArg(function.hasStructRetAttr() ? 1 : 0);
  llvm::Argument* bytes = function.getArg(function.arg_size() - 1);
  llvm::BasicBlock& entry = function.getEntryBlock();
  llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  llvm::Value* rounded = rounded_down(builder, address, bytes);
  address->replaceUsesWithIf(rounded, [&](llvm::Use& use) { return use.getUser() != rounded; });
}

// AIE2's sliding window loads whole vectors from floor_ptr(address), which leaves the rounding to
// the load.
void round_window_down(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!is_floor_ptr(&instruction)) continue;
    llvm::IRBuilder<> builder(&instruction);
    instruction.setOperand(0,
                           rounded_down(builder, instruction.getOperand(0), builder.getInt32(32)));
  }
}

// Another release of the headers may give these names other parameters.
bool takes_address_and_count(const llvm::Function& function) {
  return function.arg_size() >= 2 && function.getArg(0)->getType()->isPointerTy() &&
         function.getArg(function.hasStructRetAttr() ? 1 : 0)->getType()->isPointerTy() &&
         function.getArg(function.arg_size() - 1)->getType()->isIntegerTy(32);
}

}  // namespace

void explain_vendor_accesses(llvm::Function& function) {
  const llvm::StringRef name = vendor_name(&function);
  if (name == "pop" && function.getName().contains("sliding_window_buffer_stream"))
    round_window_down(function);
  if (name == "to_vector_sign") mark_vendors_ignored_shift(function);
  if (!takes_address_and_count(function)) return;
  if (name == "load_unaligned") mark_granules(function, aie::Opcode::mean_to_read);
  if (name == "store_unaligned") mark_granules(function, aie::Opcode::mean_to_write);
  if (name == "load_floor_bytes_v" || name == "store_floor_bytes_v") round_address_down(function);
}

}  // namespace tilesim::compile
