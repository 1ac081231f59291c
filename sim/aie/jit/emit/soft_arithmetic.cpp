#include "sim/aie/jit/emit/soft_arithmetic.hpp"

namespace tilesim::jit {

using llvm::Instruction;
using llvm::Value;

Value* divide(llvm::IRBuilder<>& builder, Instruction::BinaryOps opcode, Value* dividend,
              Value* divisor) {
  llvm::Type* type = dividend->getType();
  divisor = builder.CreateFreeze(divisor);
  Value* would_trap = builder.CreateIsNull(divisor);
  if (opcode == Instruction::SDiv || opcode == Instruction::SRem) {
    dividend = builder.CreateFreeze(dividend);
    Value* least =
        llvm::ConstantInt::get(type, llvm::APInt::getSignMask(type->getScalarSizeInBits()));
    would_trap = builder.CreateOr(
        would_trap,
        builder.CreateAnd(builder.CreateICmpEQ(dividend, least),
                          builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type))));
  }
  return builder.CreateBinOp(
      opcode, dividend, builder.CreateSelect(would_trap, llvm::ConstantInt::get(type, 1), divisor));
}

Value* with_soft_nan(llvm::IRBuilder<>& builder, Value* result, Value* left, Value* right) {
  Value* is_invalid =
      builder.CreateAnd(builder.CreateFCmpUNO(result, result), builder.CreateFCmpORD(left, right));
  return builder.CreateSelect(is_invalid, llvm::ConstantFP::getQNaN(result->getType()), result);
}

Value* to_integer(llvm::IRBuilder<>& builder, Value* real, llvm::Type* type, bool is_signed) {
  llvm::Type* wide = type->getWithNewBitWidth(std::max(type->getScalarSizeInBits(), 32U));
  const auto conversion = is_signed ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
  return builder.CreateTrunc(builder.CreateIntrinsic(wide, conversion, {real}), type);
}

}  // namespace tilesim::jit
