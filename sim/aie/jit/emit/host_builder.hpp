#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "sim/aie/jit/runtime/image.hpp"
#include "sim/aie/jit/runtime/machine.hpp"

namespace tilesim::jit {

/// Those of an address that say which bank it is in.
inline constexpr std::uint64_t bank_bits = aie::Pointer::address_mask & -models::aie::bank_bytes;

/// An IRBuilder that knows the GuestState, the Machine's services and guest pointers. Its code
/// holds no host address, so that another process can load it.
class HostBuilder : public llvm::IRBuilder<> {
 public:
  /// Calls that stand for an access and for an operation, until expand() gives them their code.
  static constexpr const char* access_placeholder = "access";
  static constexpr const char* operation_placeholder = "operation";

  static bool is_placeholder(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const llvm::StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
    return name == access_placeholder || name == operation_placeholder;
  }
  static std::uint32_t site_number(const llvm::CallInst& placeholder) {
    return llvm::cast<llvm::ConstantInt>(placeholder.arg_end()[-1])->getZExtValue();
  }
  /// Of a placeholder, or of a call of a service.
  static const Site& site_of(const llvm::CallInst& call, const Image& image) {
    return image.sites[site_number(call)];
  }
  template <Service... service>
  static bool calls(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const auto* thunk =
        call != nullptr ? llvm::dyn_cast<llvm::LoadInst>(call->getCalledOperand()) : nullptr;
    if (thunk == nullptr) return false;
    llvm::APInt offset(64, 0);
    const llvm::Value* base = thunk->getPointerOperand()->stripAndAccumulateConstantOffsets(
        call->getDataLayout(), offset, true);
    return base == call->getFunction()->getArg(0) && ((offset == thunk_offset<service>()) || ...);
  }
  static llvm::FunctionType* thunk_type(llvm::LLVMContext& context) {
    return llvm::FunctionType::get(
        llvm::Type::getInt64Ty(context),
        {llvm::PointerType::get(context, 0), llvm::Type::getInt32Ty(context)}, false);
  }

  /// For a function with no blocks yet.
  explicit HostBuilder(llvm::Function& function)
      : IRBuilder(llvm::BasicBlock::Create(function.getContext(), "", &function)),
        state_(function.getArg(0)) {}
  explicit HostBuilder(llvm::Instruction& before)
      : IRBuilder(&before), state_(before.getFunction()->getArg(0)) {}

  [[nodiscard]] llvm::Value* state() const { return state_; }
  llvm::Value* field(std::size_t offset) { return CreatePtrAdd(state_, getInt64(offset)); }
  llvm::Value* word(unsigned index) { return field(offsetof(GuestState, words) + 8 * index); }
  llvm::Value* operand(unsigned index) {
    return field(offsetof(GuestState, operands) + index * sizeof(aie::Register));
  }
  /// Loads a field that never changes.
  llvm::Value* fixed_pointer(std::size_t offset) {
    llvm::LoadInst* load = CreateLoad(getPtrTy(), field(offset));
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(getContext(), {}));
    return load;
  }
  /// In the table that such a field points to.
  llvm::Value* byte_in(std::size_t table, llvm::Value* index) {
    return CreatePtrAdd(fixed_pointer(table), index);
  }
  /// Sets a store's bytes of GuestState::written.
  void mark_written(llvm::Value* flags, const Site& store) {
    CreateMemSetInline(flags, llvm::Align(1), getInt8(1), getInt64(store.bytes));
  }
  llvm::BasicBlock* new_block() {
    return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
  }

  /// Its undefined bits, if any, are then the same ones at every use.
  llvm::Value* settled(llvm::Value* value) {
    return llvm::isa<llvm::ConstantInt>(value) ? value : CreateFreeze(value);
  }
  llvm::Value* to_word(llvm::Value* scalar) {
    return CreateZExtOrTrunc(CreateBitCast(scalar, bits_type(scalar->getType())), getInt64Ty());
  }
  llvm::Value* from_word(llvm::Value* word, llvm::Type* type) {
    return CreateBitCast(CreateZExtOrTrunc(word, bits_type(type)), type);
  }

  llvm::Value* address_of(llvm::Value* pointer) {
    return CreateAnd(pointer, aie::Pointer::address_mask);
  }
  llvm::Value* bank_bit(llvm::Value* pointer) {
    return CreateShl(getInt64(1),
                     CreateUDiv(address_of(pointer), getInt64(models::aie::bank_bytes)));
  }
  llvm::Value* share_a_bank(llvm::Value* one, llvm::Value* other) {
    return CreateIsNull(CreateAnd(CreateXor(one, other), bank_bits));
  }
  llvm::Value* pointer_at(llvm::Value* address) {
    return CreateOr(address_of(CreateZExtOrTrunc(address, getInt64Ty())), borrow_stop);
  }

  /// Calls `service` for `site`, with `arguments` in GuestState::words.
  template <Service service>
  llvm::Value* call(const Site& site, llvm::ArrayRef<llvm::Value*> arguments = {}) {
    for (unsigned index = 0; index < arguments.size(); ++index) {
      CreateStore(to_word(arguments[index]), word(index));
    }
    return call_through(field(thunk_offset<service>()), site);
  }
  llvm::Value* call_stub(const Site& site) {
    llvm::Value* stubs = fixed_pointer(offsetof(GuestState, stubs));
    return call_through(CreateConstGEP1_32(getPtrTy(), stubs, site.stub), site);
  }

  /// Calls `service` for an operation, with its operands and its result in the GuestState.
  template <Service service>
  llvm::Value* compute(const Site& site, llvm::ArrayRef<llvm::Value*> operands,
                       llvm::Type* result) {
    pass_operands(site, operands);
    call<service>(site);
    return take_result(result);
  }
  void pass_operands(const Site& site, llvm::ArrayRef<llvm::Value*> operands) {
    for (unsigned index = 0; index < operands.size(); ++index) {
      CreateAlignedStore(site.operands[index].size < 8 ? to_word(operands[index]) : operands[index],
                         operand(index), llvm::Align(alignof(aie::Register)));
    }
  }
  llvm::Value* take_result(llvm::Type* type) {
    if (type->isVoidTy()) return nullptr;
    return CreateAlignedLoad(type, field(offsetof(GuestState, result)),
                             llvm::Align(alignof(aie::Register)));
  }

  /// The site's number follows the operands.
  llvm::CallInst* placeholder(const char* name, const Site& site, llvm::Type* result,
                              llvm::ArrayRef<llvm::Value*> operands) {
    llvm::SmallVector<llvm::Value*> all(operands);
    all.push_back(getInt32(site.number));
    llvm::SmallVector<llvm::Type*> types;
    for (const llvm::Value* value : all) types.push_back(value->getType());
    llvm::FunctionType* type = llvm::FunctionType::get(result, types, false);
    return CreateCall(GetInsertBlock()->getModule()->getOrInsertFunction(name, type), all);
  }

  /// Runs what `body` emits only when `condition` holds.
  void when(llvm::Value* condition, llvm::function_ref<void()> body) {
    llvm::BasicBlock* then = new_block();
    llvm::BasicBlock* after = new_block();
    CreateCondBr(condition, then, after);
    SetInsertPoint(then);
    body();
    CreateBr(after);
    SetInsertPoint(after);
  }

 private:
  template <Service service>
  static constexpr std::size_t thunk_offset() {
    constexpr std::size_t number = std::ranges::find(services, service) - services.begin();
    static_assert(number < services.size());
    return offsetof(GuestState, thunks) + sizeof(Thunk) * number;
  }
  llvm::Value* call_through(llvm::Value* thunk, const Site& site) {
    return CreateCall(thunk_type(getContext()), CreateLoad(getPtrTy(), thunk),
                      {state_, getInt32(site.number)});
  }
  llvm::Type* bits_type(const llvm::Type* type) {
    return getIntNTy(type->getPrimitiveSizeInBits());
  }

  llvm::Value* state_;
};

/// In a range of pointers to blocks.
std::vector<llvm::CallInst*> placeholders_among(const auto& blocks) {
  std::vector<llvm::CallInst*> found;
  for (llvm::BasicBlock* block : blocks) {
    for (llvm::Instruction& instruction : *block) {
      if (HostBuilder::is_placeholder(instruction))
        found.push_back(llvm::cast<llvm::CallInst>(&instruction));
    }
  }
  return found;
}

inline std::vector<llvm::CallInst*> placeholders_in(llvm::Function& function) {
  return placeholders_among(llvm::make_pointer_range(function));
}

}  // namespace tilesim::jit
