#include "sim/aie/jit/translate/unset_twins.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "sim/aie/compile/checks/local_restrict.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/places.hpp"

namespace tilesim::jit {
namespace {

using llvm::Instruction;
using llvm::Value;

// How a twin's bytes differ. Beside zeros, it makes nearly the largest number of every type.
constexpr std::uint8_t other_bits = 0x7F;

unsigned bits_in(const Value* value) { return value->getType()->getPrimitiveSizeInBits(); }

Value* any(llvm::IRBuilderBase& builder, Value* lanes) {
  return builder.CreateIsNotNull(builder.CreateBitCast(lanes, builder.getIntNTy(bits_in(lanes))));
}

Value* all(llvm::IRBuilderBase& builder, Value* lanes) {
  return builder.CreateNot(any(builder, builder.CreateNot(lanes)));
}

// As a piece of an unaligned store does.
bool stores_to_a_buffer(const Instruction& call) {
  const aie::Operation* row = compile::operation_of(call);
  const Value* pointer = compile::accessed_pointer(call);
  return row != nullptr && row->effect == aie::Effect::stores && pointer != nullptr &&
         !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObjectAggressive(pointer));
}

}  // namespace

void UnsetTwins::before(Instruction& instruction) {
  const auto check = [&](Value* guest, const char* harmed, bool wholly = false) {
    if (guest == nullptr || !shadows_.contains(guest)) return;
    // A vector may be passed on with lanes to spare.
    const bool by_lanes = wholly && guest->getType()->isVectorTy();
    builder_.when(by_lanes ? all(builder_, unset_lanes(*guest)) : differs(*guest), [&] {
      builder_.call<&Machine::use_unset>(site_for(instruction, *guest, harmed));
    });
  };
  check(llvm::getLoadStorePointerOperand(&instruction), "this address");
  if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction)) {
    if (branch->isConditional()) check(branch->getCondition(), "this branch");
  } else if (llvm::isa<llvm::SwitchInst>(instruction)) {
    check(instruction.getOperand(0), "this branch");
  } else if (const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) {
    check(exit->getReturnValue(), "the result", true);
  } else if (llvm::isa<llvm::CallInst>(instruction) && !host_.unset.reaches(instruction) &&
             !compile::marker_of(instruction) && !llvm::isa<llvm::IntrinsicInst>(instruction) &&
             (compile::operation_of(instruction) == nullptr || instruction.mayWriteToMemory())) {
    const bool is_store = stores_to_a_buffer(instruction);
    for (Value* argument : instruction.operand_values())
      check(argument, is_store ? "what is stored here" : "an argument", !is_store);
  }
}

void UnsetTwins::after(Instruction& instruction) {
  if (auto* stored = llvm::dyn_cast<llvm::StoreInst>(&instruction)) store(*stored);
  if (!host_.unset.reaches(instruction)) return;
  Value* twin = twin_of(instruction);
  shadows_[&instruction] = twin;
}

Value* UnsetTwins::twin_of(Instruction& instruction) {
  Value* value = value_of_(instruction);
  if (llvm::isa<llvm::PHINode>(instruction)) return builder_.CreatePHI(value->getType(), 0);
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return twin_of_load(*load);
  if (const auto marker = compile::marker_of(instruction)) {
    return marker == compile::Marker::unset ? builder_.getInt8(other_bits)
                                            : shadow_of(*instruction.getOperand(0));
  }
  if (compile::operation_of(instruction) != nullptr)
    return twin_of_operation(llvm::cast<llvm::CallInst>(instruction));

  Value* twin = replay_(instruction, [&](Value& operand) { return shadow_of(operand); });
  auto* select = llvm::dyn_cast<llvm::SelectInst>(&instruction);
  if (select != nullptr && shadows_.contains(select->getCondition())) {
    // The other choice may happen to equal ours, and that must not hide what ours depends on.
    Value* same_choice = builder_.CreateSelect(value_of_(*select->getCondition()),
                                               shadow_of(*select->getTrueValue()),
                                               shadow_of(*select->getFalseValue()));
    llvm::Type* bits = value->getType()->getWithNewType(
        builder_.getIntNTy(value->getType()->getScalarSizeInBits()));
    Value* is_hidden = builder_.CreateICmpEQ(builder_.CreateBitCast(twin, bits),
                                             builder_.CreateBitCast(value, bits));
    return builder_.CreateSelect(is_hidden, same_choice, twin);
  }
  if (!llvm::isa<llvm::CmpInst, llvm::MinMaxIntrinsic>(instruction)) return twin;
  // Both of our values may lie on one side of the other operand, and a device's on the other.
  Value* is_open = builder_.CreateOr(unset_lanes(*instruction.getOperand(0)),
                                     unset_lanes(*instruction.getOperand(1)));
  return builder_.CreateSelect(is_open, builder_.CreateNot(value), twin);
}

Value* UnsetTwins::twin_of_load(llvm::LoadInst& load) {
  Value* value = value_of_(load);
  const unsigned bytes = load.getDataLayout().getTypeStoreSize(load.getType());
  const bool is_pointer = load.getType()->isPointerTy();
  if (!is_pointer && bits_in(value) != 8 * bytes) return value;

  const unsigned granule = aie::access_granule(host_.guest.target, bytes, load.getAlign().value());
  Value* offset = builder_.CreateSub(builder_.address_of(value_of_(*load.getPointerOperand())),
                                     builder_.getInt64(data_memory.begin));
  // Past data memory, the marks are all clear.
  offset = builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin,
                                          builder_.CreateAnd(offset, -std::uint64_t{granule}),
                                          builder_.getInt64(data_memory.size));
  auto* type = llvm::FixedVectorType::get(builder_.getInt8Ty(), bytes);
  Value* marks = builder_.CreateAlignedLoad(
      type, builder_.CreatePtrAdd(builder_.fixed_pointer(offsetof(GuestState, written)), offset),
      llvm::Align(1));
  Value* change = builder_.CreateSelect(
      builder_.CreateICmpEQ(marks, llvm::ConstantInt::get(type, GuestMemory::unset_mark)),
      llvm::ConstantInt::get(type, other_bits), llvm::Constant::getNullValue(type));
  if (is_pointer) return builder_.CreateXor(value, builder_.to_word(change));
  return builder_.CreateBitCast(builder_.CreateXor(builder_.CreateBitCast(value, type), change),
                                value->getType());
}

Value* UnsetTwins::twin_of_operation(llvm::CallInst& call) {
  Value* any_differs = builder_.getFalse();
  llvm::SmallVector<Value*> twins;
  for (Value* argument : call.args()) {
    twins.push_back(shadow_of(*argument));
    if (shadows_.contains(argument))
      any_differs = builder_.CreateOr(differs(*argument), any_differs);
  }
  llvm::BasicBlock* usual = builder_.GetInsertBlock();
  llvm::BasicBlock* rare = nullptr;
  Value* again = nullptr;
  builder_.when(any_differs, [&] {
    again = calls_.repeat_quietly(call, twins);
    rare = builder_.GetInsertBlock();
  });
  llvm::PHINode* twin = builder_.CreatePHI(again->getType(), 2);
  twin->addIncoming(value_of_(call), usual);
  twin->addIncoming(again, rare);
  return twin;
}

void UnsetTwins::store(llvm::StoreInst& store) {
  Value& guest = *store.getValueOperand();
  if (!shadows_.contains(&guest)) return;
  builder_.when(differs(guest), [&] {
    Site& site = site_for(store, guest, "what is stored here");
    site.bytes = store.getDataLayout().getTypeStoreSize(guest.getType());
    site.granule = aie::access_granule(host_.guest.target, site.bytes, store.getAlign().value());
    builder_.CreateAlignedStore(changed_bytes(guest), builder_.field(offsetof(GuestState, result)),
                                llvm::Align(1));
    builder_.call<&Machine::store_unset>(site, {value_of_(*store.getPointerOperand())});
  });
}

Value* UnsetTwins::shadow_of(Value& guest) {
  Value* twin = shadows_.lookup(&guest);
  return twin != nullptr ? twin : value_of_(guest);
}

// Not zero where the twin differs.
Value* UnsetTwins::changed_bytes(Value& guest) {
  const auto as_bytes = [&](Value* value) {
    const unsigned bytes = llvm::divideCeil(bits_in(value), 8);
    if (bits_in(value) != 8 * bytes) {
      value = builder_.CreateZExt(builder_.CreateBitCast(value, builder_.getIntNTy(bits_in(value))),
                                  builder_.getIntNTy(8 * bytes));
    }
    return builder_.CreateBitCast(value, llvm::FixedVectorType::get(builder_.getInt8Ty(), bytes));
  };
  return builder_.CreateFreeze(
      builder_.CreateXor(as_bytes(value_of_(guest)), as_bytes(shadow_of(guest))));
}

Value* UnsetTwins::differs(Value& guest) {
  return any(builder_, builder_.CreateIsNotNull(changed_bytes(guest)));
}

// Those in which every byte differs.
Value* UnsetTwins::unset_lanes(Value& guest) {
  llvm::Type* type = value_of_(guest)->getType();
  const unsigned bits = type->getScalarSizeInBits();
  if (!shadows_.contains(&guest) || bits % 8 != 0)
    return llvm::Constant::getNullValue(type->getWithNewType(builder_.getInt1Ty()));
  Value* bytes = changed_bytes(guest);
  Value* same = builder_.CreateSExt(builder_.CreateIsNull(bytes), bytes->getType());
  return builder_.CreateIsNull(
      builder_.CreateBitCast(same, type->getWithNewType(builder_.getIntNTy(bits))));
}

Site& UnsetTwins::site_for(const Instruction& at, const Value& guest, const char* harmed) {
  // A branch has the line of its statement's end, or none.
  const auto* condition = llvm::dyn_cast<llvm::CmpInst>(&guest);
  Site& site = host_.add_site(compile::place_of(condition != nullptr ? *condition : at));
  site.message = std::string(harmed) + " depends on " + host_.unset.names_behind(guest) +
                 ", which was read before it was set";
  return site;
}

}  // namespace tilesim::jit
