#pragma once

#include <llvm/IR/IRBuilder.h>

#include "sim/execute/machine.hpp"

namespace tilesim::execute {

/// An IRBuilder that knows the GuestState, the Machine's services and guest pointers.
class HostBuilder : public llvm::IRBuilder<> {
 public:
  explicit HostBuilder(llvm::Function& function)
      : IRBuilder(llvm::BasicBlock::Create(function.getContext(), "", &function)),
        state_(function.getArg(0)) {}

  [[nodiscard]] llvm::Value* state() const { return state_; }
  llvm::Value* field(std::size_t offset) { return CreatePtrAdd(state_, getInt64(offset)); }
  llvm::Value* word(unsigned index) { return field(offsetof(GuestState, words) + 8 * index); }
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
  template <std::uint64_t (Machine::*service)(const Site&)>
  llvm::Value* call(const Site& site, llvm::ArrayRef<llvm::Value*> arguments = {}) {
    for (unsigned index = 0; index < arguments.size(); ++index) {
      CreateStore(to_word(arguments[index]), word(index));
    }
    const auto thunk =
        +[](GuestState* state, const Site* at) { return (state->machine->*service)(*at); };
    return CreateCall(llvm::FunctionType::get(getInt64Ty(), {getPtrTy(), getPtrTy()}, false),
                      host_address(thunk), {state_, host_address(&site)});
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

  template <class Object>
  llvm::Value* host_address(Object* object) {
    return CreateIntToPtr(getInt64(reinterpret_cast<std::uintptr_t>(object)), getPtrTy());
  }

  llvm::Value* state_;
};

}  // namespace tilesim::execute
