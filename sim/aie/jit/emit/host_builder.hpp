#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "sim/aie/jit/runtime/machine.hpp"

namespace tilesim::jit {

/// An IRBuilder that knows the GuestState, the Machine's services and guest pointers. Its code
/// holds no host address, so that another process can load it.
class HostBuilder : public llvm::IRBuilder<> {
 public:
  /// Calls that stand for an access and for an operation, until expand() gives them their code.
  static constexpr const char* access_placeholder = "access";
  static constexpr const char* operation_placeholder = "operation";

  /// For a function with no blocks yet.
  explicit HostBuilder(llvm::Function& function)
      : IRBuilder(llvm::BasicBlock::Create(function.getContext(), "", &function)),
        state_(function.getArg(0)) {}
  explicit HostBuilder(llvm::Instruction& before)
      : IRBuilder(&before), state_(before.getFunction()->getArg(0)) {}

  [[nodiscard]] llvm::Value* state() const { return state_; }
  llvm::Value* field(std::size_t offset) { return CreatePtrAdd(state_, getInt64(offset)); }
  llvm::Value* word(unsigned index) { return field(offsetof(GuestState, words) + 8 * index); }
  /// Loads a field that never changes.
  llvm::Value* fixed_pointer(std::size_t offset) {
    llvm::LoadInst* load = CreateLoad(getPtrTy(), field(offset));
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(getContext(), {}));
    return load;
  }
  llvm::BasicBlock* new_block() {
    return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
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
  llvm::Value* pointer_at(llvm::Value* address) {
    return CreateOr(address_of(CreateZExtOrTrunc(address, getInt64Ty())), borrow_stop);
  }

  /// Calls `service` for `site`, with `arguments` in GuestState::words.
  template <Service service>
  llvm::Value* call(const Site& site, llvm::ArrayRef<llvm::Value*> arguments = {}) {
    constexpr std::size_t number = std::ranges::find(services, service) - services.begin();
    static_assert(number < services.size());
    for (unsigned index = 0; index < arguments.size(); ++index) {
      CreateStore(to_word(arguments[index]), word(index));
    }
    return CreateCall(llvm::FunctionType::get(getInt64Ty(), {getPtrTy(), getInt32Ty()}, false),
                      CreateLoad(getPtrTy(), field(offsetof(GuestState, thunks) + 8 * number)),
                      {state_, getInt32(site.number)});
  }

  /// Calls `service` for an operation, with its operands and its result in the GuestState.
  template <Service service>
  llvm::Value* compute(const Site& site, llvm::ArrayRef<llvm::Value*> operands,
                       llvm::Type* result) {
    const llvm::Align alignment(alignof(aie::Register));
    for (unsigned index = 0; index < operands.size(); ++index) {
      CreateAlignedStore(site.operands[index].size < 8 ? to_word(operands[index]) : operands[index],
                         field(offsetof(GuestState, operands) + index * sizeof(aie::Register)),
                         alignment);
    }
    call<service>(site);
    if (result->isVoidTy()) return nullptr;
    return CreateAlignedLoad(result, field(offsetof(GuestState, result)), alignment);
  }

  /// The site's number follows the operands.
  llvm::Value* placeholder(const char* name, const Site& site, llvm::Type* result,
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
  llvm::Type* bits_type(const llvm::Type* type) {
    return getIntNTy(type->getPrimitiveSizeInBits());
  }

  llvm::Value* state_;
};

}  // namespace tilesim::jit
