#include "sim/aie/compile/checks/surprises.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/places.hpp"
#include "sim/aie/traps.hpp"

namespace tilesim::compile {
namespace {

constexpr llvm::StringLiteral text_attribute = "tilesim-surprise";

// The arguments of tilesim::marker::surprise.
namespace argument {
constexpr unsigned device = 0, judge = 1, id = 2, message = 3, advice = 4, operands = 5;
}

void inline_judge(llvm::CallInst& call) {
  const auto require = [&](bool holds) {
    if (!holds) refuse(call, "this marker");
  };
  const auto literal = [&](unsigned index) {
    llvm::StringRef text;
    require(llvm::getConstantStringInfo(call.getArgOperand(index), text));
    return std::string_view(text);
  };
  require(call.arg_size() >= argument::operands);
  const auto* trap = std::ranges::find(trap::surprises, literal(argument::id), &Trap::id);
  auto* judge = llvm::dyn_cast<llvm::Function>(call.getArgOperand(argument::judge));
  llvm::Value* device = call.getArgOperand(argument::device);
  llvm::SmallVector<llvm::Value*> operands{device};
  operands.append(call.arg_begin() + argument::operands, call.arg_end());
  // A branch would be taken for the kernel's own, and cost cycles.
  require(trap != trap::surprises.end() && judge != nullptr && judge->size() == 1 &&
          device->getType() == call.getType() &&
          llvm::equal(judge->getFunctionType()->params(),
                      llvm::map_range(operands, [](auto* value) { return value->getType(); })));
  const llvm::Type* harm_type = judge->getReturnType();
  require(harm_type->isIntegerTy(1) ||
          (harm_type->isIntOrIntVectorTy() &&
           harm_type->getPrimitiveSizeInBits() == call.getType()->getPrimitiveSizeInBits()));

  llvm::IRBuilder<> builder(&call);
  llvm::CallInst* harm = builder.CreateCall(judge, operands);
  const Trap advised{(*trap)->id, (*trap)->severity, literal(argument::advice)};
  call.replaceAllUsesWith(
      emit_surprise(builder, device, harm, advised, literal(argument::message)));
  llvm::InlineFunctionInfo info;
  require(llvm::InlineFunction(*harm, info).isSuccess());
  call.eraseFromParent();
}

}  // namespace

llvm::CallInst* emit_surprise(llvm::IRBuilderBase& builder, llvm::Value* device, llvm::Value* harm,
                              const Trap& trap, std::string_view message) {
  llvm::CallInst* marker = emit_marker(builder, Marker::harmed, {device, harm}, device->getType());
  marker->addFnAttr(llvm::Attribute::get(builder.getContext(), text_attribute,
                                         fmt::format("{}\n{}\n{}", trap.id, message, trap.advice)));
  return marker;
}

void inline_judges(llvm::Function& function) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (marker_of(instruction) == Marker::surprise)
      calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
  }
  for (llvm::CallInst* call : calls) inline_judge(*call);
}

void mark_surprise(llvm::Instruction& result, llvm::Instruction& harm, const Trap& trap,
                   std::string_view message) {
  llvm::IRBuilder<> builder(harm.getNextNode());
  builder.SetCurrentDebugLocation(result.getDebugLoc());
  llvm::Value* lanes =
      harm.getType()->isVectorTy() ? builder.CreateSExt(&harm, result.getType()) : &harm;
  llvm::CallInst* marker = emit_surprise(builder, &result, lanes, trap, message);
  result.replaceUsesWithIf(marker, [&](llvm::Use& use) {
    const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    return user->getParent() != marker->getParent() || llvm::isa<llvm::PHINode>(user) ||
           marker->comesBefore(user);
  });
}

void mark_vendors_ignored_shift(llvm::Function& function) {
  static const llvm::Regex name(
      "^_ZNK3aie6detail10accum_baseI[^E]*E[^E]*ELj32ELj[0-9]+EE14to_vector_signI[ij]E");
  if (!function.hasStructRetAttr() || !name.match(function.getName())) return;
  llvm::Argument* shift = function.getArg(function.arg_size() - 1);
  const unsigned bytes =
      function.getDataLayout().getTypeStoreSize(function.getParamStructRetType(0));
  const unsigned step = std::min(bytes, 64U);
  const Trap trap{trap::ignored_shift.id, Severity::warning,
                  "shift the vector afterwards with aie::downshift, or accumulate in acc64"};
  for (llvm::BasicBlock& block : function) {
    if (!llvm::isa<llvm::ReturnInst>(block.getTerminator())) continue;
    llvm::IRBuilder<> builder(block.getTerminator());
    llvm::Type* lanes = llvm::FixedVectorType::get(builder.getInt32Ty(), step / 4);
    for (unsigned offset = 0; offset < bytes; offset += step) {
      llvm::Value* part = builder.CreatePtrAdd(function.getArg(0), builder.getInt32(offset));
      builder.CreateStore(
          emit_surprise(builder, builder.CreateLoad(lanes, part), builder.CreateIsNotNull(shift),
                        trap, "to_vector from acc32 to 32-bit lanes ignores its shift"),
          part);
    }
  }
}

void mark_stray_mask_bits(llvm::Function& function) {
  static const llvm::Regex reads_word(
      "^_ZNK3aie(4mask|6detail9mask_base)ILj16EE(5count|3clz|5empty|4full|9to_uint32|eq|ne)E");
  const auto is_neq = [](const llvm::Function& it) {
    return it.getName().starts_with("_ZN3aie3neqI");
  };
  const Trap trap{trap::vendor_quirk.id, Severity::warning, "write ~aie::eq(a, b)"};
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || !call->getType()->isIntegerTy() || call->arg_empty() ||
        !call->getCalledOperand()->getName().contains("mask") ||
        !reads_word.match(call->getCalledOperand()->getName()) ||
        llvm::none_of(*function.getParent(), is_neq)) {
      continue;
    }
    llvm::IRBuilder<> builder(call->getNextNode());
    llvm::Value* word = builder.CreateLoad(builder.getInt32Ty(), call->getArgOperand(0));
    mark_surprise(
        *call,
        *llvm::cast<llvm::Instruction>(builder.CreateICmpUGT(word, builder.getInt32(0xFFFF))), trap,
        "neq of sixteen 32-bit lanes also set the 16 bits past its last lane");
  }
}

bool remove_if_harmless(llvm::Instruction& marker) {
  const auto* harm = llvm::dyn_cast<llvm::Constant>(marker.getOperand(1));
  if (harm == nullptr || !harm->isNullValue()) return false;
  marker.replaceAllUsesWith(marker.getOperand(0));
  marker.eraseFromParent();
  return true;
}

std::string_view text_of_surprise(const llvm::CallInst& marker) {
  return marker.getFnAttr(text_attribute).getValueAsString();
}

}  // namespace tilesim::compile
