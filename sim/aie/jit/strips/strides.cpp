#include "sim/aie/jit/strips/strides.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

namespace tilesim::jit {
namespace {

using llvm::Instruction;
using llvm::Value;
using namespace llvm::PatternMatch;

// Offsets are kept so small that no sum or product of two overflows.
constexpr unsigned offset_bits = 24;

Value* number_like(const Value* value, std::int64_t number) {
  return llvm::ConstantInt::getSigned(value->getType(), number);
}

bool is_fixed(const Stride& stride) { return match(stride.step, m_Zero()); }
bool is_constant(const Stride& stride) { return is_fixed(stride) && match(stride.base, m_Zero()); }

}  // namespace

std::optional<Stride> Strides::of(Value* value) {
  if (!value->getType()->isIntegerTy() || value->getType()->getIntegerBitWidth() > 64) return {};
  if (const auto known = found_.find(value); known != found_.end()) return known->second;
  Value* zero = number_like(value, 0);
  std::optional<Stride> stride = Stride{value, 0, zero};
  bool has_moved = false;
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value)) {
    stride = {zero, constant->getSExtValue(), zero};
  } else if (!loop_.makeLoopInvariant(value, has_moved)) {
    stride = derive(llvm::cast<Instruction>(*value));
  }
  if (stride && !llvm::isIntN(offset_bits, stride->offset))
    stride = {first(*stride).value(), 0, stride->step};
  return found_[value] = stride;
}

Lanes Strides::first(const Stride& stride) {
  return {head_, emit(Instruction::Add, stride.base, number_like(stride.base, stride.offset))};
}

std::optional<Stride> Strides::derive(Instruction& instruction) {
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return of_induction(*phi);
  if (llvm::isa<llvm::TruncInst, llvm::SExtInst, llvm::ZExtInst>(instruction)) {
    const std::optional<Stride> source = of(instruction.getOperand(0));
    return source ? std::optional(of_cast(instruction, *source)) : std::nullopt;
  }
  if (!instruction.isBinaryOp()) return {};
  Value *left = instruction.getOperand(0), *right = instruction.getOperand(1);
  const std::optional<Stride> one = of(left), other = one ? of(right) : std::nullopt;
  if (!one || !other) return {};
  const auto combined = [&](unsigned opcode, std::int64_t offset) {
    return Stride{emit(opcode, one->base, other->base), offset,
                  emit(opcode, one->step, other->step)};
  };
  switch (instruction.getOpcode()) {
    case Instruction::Or:
      if (!llvm::haveNoCommonBitsSet(left, right, instruction.getDataLayout())) return {};
      [[fallthrough]];
    case Instruction::Add: return combined(Instruction::Add, one->offset + other->offset);
    case Instruction::Sub: return combined(Instruction::Sub, one->offset - other->offset);
    case Instruction::Mul: return of_product(*one, *other);
    case Instruction::Shl:
      if (!is_constant(*other) || other->offset < 0 ||
          other->offset >= std::min(left->getType()->getIntegerBitWidth(), offset_bits))
        return {};
      return of_product(*one, {other->base, 1 << other->offset, other->step});
    default: return {};
  }
}

// What a trip leaves must be the phi, plus or minus some values that never change.
std::optional<Stride> Strides::of_induction(llvm::PHINode& phi) {
  if (!starts_.contains(&phi)) return {};
  Value* step = number_like(&phi, 0);
  for (Value* next = phi.getIncomingValueForBlock(loop_.getLoopLatch()); next != &phi;) {
    auto* sum = llvm::dyn_cast<llvm::BinaryOperator>(next);
    if (sum == nullptr ||
        (sum->getOpcode() != Instruction::Add && sum->getOpcode() != Instruction::Sub))
      return {};
    bool has_moved = false;
    const bool is_swapped =
        sum->isCommutative() && loop_.makeLoopInvariant(sum->getOperand(0), has_moved);
    Value* term = sum->getOperand(is_swapped ? 0 : 1);
    if (!loop_.makeLoopInvariant(term, has_moved)) return {};
    step = emit(sum->getOpcode(), step, term);
    next = sum->getOperand(is_swapped ? 1 : 0);
  }
  return Stride{starts_.lookup(&phi), 0, step};
}

std::optional<Stride> Strides::of_product(Stride one, Stride other) {
  if (!is_fixed(other)) std::swap(one, other);
  if (!is_fixed(other)) return {};
  const auto scaled = [&](Value* value) {
    return emit(Instruction::Mul, value, first(other).value());
  };
  if (is_constant(other))
    return Stride{scaled(one.base), one.offset * other.offset, scaled(one.step)};
  return Stride{scaled(first(one).value()), 0, scaled(one.step)};
}

Stride Strides::of_cast(Instruction& cast, const Stride& source) {
  const unsigned opcode = cast.getOpcode();
  const bool narrows = opcode == Instruction::Trunc;
  if (!narrows)
    widened_[{source.base, source.step, opcode == Instruction::SExt}].add(source.offset);
  return {emit_cast(opcode, source.base, cast.getType()), source.offset,
          emit_cast(narrows ? opcode : Instruction::SExt, source.step, cast.getType())};
}

void Strides::end_before_a_wrap(StripLength& length) {
  for (const auto& [key, spread] : widened_) {
    const auto [base, step, is_signed] = key;
    const unsigned bits = base->getType()->getIntegerBitWidth();
    const Lanes place =
        Lanes(head_, base).resized(64, is_signed != 0) - (is_signed != 0 ? llvm::minIntN(bits) : 0);
    const Lanes low = place + spread.low, high = place + spread.high;
    const Lanes last = place.like(llvm::maxUIntN(bits));
    length.refuse_if(low.max(high) > last);
    length.keep_within(low, high, last, emit_cast(Instruction::SExt, step, head_.getInt64Ty()));
  }
}

// Equal expressions must be one value, so that accesses can be seen to move together.
Value* Strides::emit(unsigned opcode, Value* one, Value* other) {
  Value*& result = emitted_[{opcode, one, other}];
  if (result == nullptr)
    result = llvm::simplifyBinOp(opcode, one, other, head_.GetInsertBlock()->getDataLayout());
  if (result == nullptr) result = head_.CreateBinOp(Instruction::BinaryOps(opcode), one, other);
  return result;
}

Value* Strides::emit_cast(unsigned opcode, Value* value, llvm::Type* type) {
  Value*& result = emitted_[{opcode, value, type}];
  if (result == nullptr) result = head_.CreateCast(Instruction::CastOps(opcode), value, type);
  return result;
}

}  // namespace tilesim::jit
