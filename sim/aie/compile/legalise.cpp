#include "sim/aie/compile/legalise.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/aie/compile/ir/machine_calls.hpp"

namespace tilesim::compile {
namespace {

using llvm::Instruction;
using llvm::Value;

// On f32 arithmetic that stands for bf16 arithmetic, which the vector unit does without a call.
constexpr llvm::StringLiteral native_key = "tilesim.native";
constexpr std::uint64_t max_inline_accesses = 32;

bool is_bf16(const Value* value) { return value->getType()->getScalarType()->isBFloatTy(); }
bool is_f32(const Value* value) { return value->getType()->getScalarType()->isFloatTy(); }

// Each visit returns what replaces the instruction, or null to leave it.
class Legaliser : public llvm::InstVisitor<Legaliser, Value*> {
 public:
  explicit Legaliser(Instruction& at) : builder_(&at) {}

  static Value* visitInstruction(Instruction&) { return nullptr; }

  Value* visitBinaryOperator(llvm::BinaryOperator& binary) {
    if (!binary.getType()->isFPOrFPVectorTy()) return nullptr;
    return arithmetic(binary.getOpcode(), binary.getOperand(0), binary.getOperand(1));
  }

  Value* visitUnaryOperator(llvm::UnaryOperator& negation) {
    Value* bits = bits_of(negation.getOperand(0));
    return builder_.CreateBitCast(builder_.CreateXor(bits, sign_bit(bits)), negation.getType());
  }

  Value* visitFCmpInst(llvm::FCmpInst& compare) {
    if (!is_bf16(compare.getOperand(0))) return nullptr;
    return native(builder_.CreateFCmp(compare.getPredicate(), widen(compare.getOperand(0)),
                                      widen(compare.getOperand(1))));
  }

  Value* visitCastInst(llvm::CastInst& cast) {
    Value* source = cast.getOperand(0);
    if (cast.getOpcode() == Instruction::BitCast) return nullptr;
    if (is_bf16(source)) {
      if (is_f32(&cast)) return widen(source);
      return builder_.CreateCast(cast.getOpcode(), widen(source), cast.getType());
    }
    if (!is_bf16(&cast)) return nullptr;
    if (is_f32(source)) return narrow(source);
    return narrow(
        builder_.CreateCast(cast.getOpcode(), source, with(&cast, builder_.getFloatTy())));
  }

  Value* visitMemIntrinsic(llvm::MemIntrinsic& call) {
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
    const llvm::Align alignment =
        std::min(call.getDestAlign().valueOrOne(),
                 (copy != nullptr ? copy->getSourceAlign() : call.getDestAlign()).valueOrOne());
    if (!llvm::isa<llvm::MemMoveInst>(call)) {
      if (Value* last = expand(call, copy, alignment)) return last;
    }
    Value* length = builder_.CreateZExtOrTrunc(call.getLength(), builder_.getInt32Ty());
    return call_library(copy != nullptr ? "memmove" : "memset", builder_.getVoidTy(),
                        {call.getRawDest(), call.getArgOperand(1), length});
  }

  Value* visitIntrinsicInst(llvm::IntrinsicInst& call) {
    if (call.arg_empty() || !call.getArgOperand(0)->getType()->isFPOrFPVectorTy()) return nullptr;
    Value* first = call.getArgOperand(0);
    switch (call.getIntrinsicID()) {
      case llvm::Intrinsic::fmuladd:
        return arithmetic(Instruction::FAdd,
                          arithmetic(Instruction::FMul, first, call.getArgOperand(1)),
                          call.getArgOperand(2));
      case llvm::Intrinsic::fabs:
        return builder_.CreateBitCast(without_sign(first), first->getType());
      case llvm::Intrinsic::copysign: return with_sign(first, call.getArgOperand(1));
      case llvm::Intrinsic::frexp: return call_frexp(call);
      case llvm::Intrinsic::is_fpclass:
        if (!is_bf16(first)) return nullptr;
        return builder_.CreateIntrinsic(call.getType(), llvm::Intrinsic::is_fpclass,
                                        {widen(first), call.getArgOperand(1)});
      default: return first->getType()->isVectorTy() ? nullptr : call_libm(call);
    }
  }

 private:
  static llvm::Type* with(const Value* value, llvm::Type* lane) {
    return value->getType()->getWithNewType(lane);
  }

  static llvm::APInt sign_bit(const Value* bits) {
    return llvm::APInt::getSignMask(bits->getType()->getScalarSizeInBits());
  }

  static Value* native(Value* value) {
    if (auto* instruction = llvm::dyn_cast<Instruction>(value)) {
      instruction->setMetadata(native_key, llvm::MDNode::get(value->getContext(), {}));
    }
    return value;
  }

  Value* bits_of(Value* value) {
    return builder_.CreateBitCast(
        value, with(value, builder_.getIntNTy(value->getType()->getScalarSizeInBits())));
  }

  Value* without_sign(Value* value) {
    Value* bits = bits_of(value);
    return builder_.CreateAnd(bits, ~sign_bit(bits));
  }

  Value* with_sign(Value* magnitude, Value* sign) {
    Value* bits = without_sign(magnitude);
    return builder_.CreateBitCast(
        builder_.CreateOr(bits, builder_.CreateAnd(bits_of(sign), sign_bit(bits))),
        magnitude->getType());
  }

  Value* widen(Value* value) {
    if (!is_bf16(value)) return value;
    Value* bits = builder_.CreateZExt(bits_of(value), with(value, builder_.getInt32Ty()));
    return builder_.CreateBitCast(builder_.CreateShl(bits, 16), with(value, builder_.getFloatTy()));
  }

  Value* narrow(Value* value) {
    return emit_operation(builder_, aie::Opcode::to_bf16, with(value, builder_.getBFloatTy()),
                          {value});
  }

  Value* arithmetic(Instruction::BinaryOps opcode, Value* left, Value* right) {
    if (is_bf16(left)) {
      Value* wide = arithmetic(opcode, widen(left), widen(right));
      return narrow(opcode == Instruction::FMul ? native(wide) : wide);
    }
    if (is_f32(left) && (opcode == Instruction::FAdd || opcode == Instruction::FSub)) {
      return emit_operation(builder_,
                            opcode == Instruction::FAdd ? aie::Opcode::add_f : aie::Opcode::sub_f,
                            left->getType(), {left, right});
    }
    if (opcode == Instruction::FRem && !left->getType()->isVectorTy()) {
      return call_library(is_f32(left) ? "fmodf" : "fmod", left->getType(), {left, right});
    }
    return builder_.CreateBinOp(opcode, left, right);
  }

  // A struct of vectors is copied by vector accesses, and so has its addresses truncated like them.
  Value* expand(llvm::MemIntrinsic& call, llvm::MemTransferInst* copy, llvm::Align alignment) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
    if (length == nullptr || length->isZero()) return nullptr;
    const std::uint64_t bytes = length->getZExtValue();
    std::uint64_t step = std::min<std::uint64_t>(commonAlignment(alignment, bytes).value(), 64);
    if (step == 8) step = 4;
    if (bytes / step > max_inline_accesses) return nullptr;

    auto* piece = llvm::FixedVectorType::get(builder_.getInt8Ty(), step);
    const auto at = [&](Value* base, std::uint64_t offset) {
      return builder_.CreatePtrAdd(base, builder_.getInt32(offset));
    };
    Value* data =
        copy != nullptr ? nullptr : builder_.CreateVectorSplat(step, call.getArgOperand(1));
    Instruction* store = nullptr;
    for (std::uint64_t offset = 0; offset < bytes; offset += step) {
      if (copy != nullptr) {
        data =
            builder_.CreateAlignedLoad(piece, at(copy->getRawSource(), offset), llvm::Align(step));
      }
      store = builder_.CreateAlignedStore(data, at(call.getRawDest(), offset), llvm::Align(step));
    }
    return store;
  }

  Value* call_library(const std::string& name, llvm::Type* result, llvm::ArrayRef<Value*> args) {
    llvm::SmallVector<llvm::Type*> types;
    for (const Value* argument : args) types.push_back(argument->getType());
    llvm::Module& module = *builder_.GetInsertBlock()->getModule();
    return builder_.CreateCall(
        module.getOrInsertFunction(name, llvm::FunctionType::get(result, types, false)), args);
  }

  Value* call_frexp(llvm::IntrinsicInst& call) {
    Value* real = call.getArgOperand(0);
    Value* exponent = add_local(builder_.getInt32Ty());
    Value* fraction =
        call_library(is_f32(real) ? "frexpf" : "frexp", real->getType(), {real, exponent});
    Value* pair = builder_.CreateInsertValue(llvm::PoisonValue::get(call.getType()), fraction, 0);
    return builder_.CreateInsertValue(pair, builder_.CreateLoad(builder_.getInt32Ty(), exponent),
                                      1);
  }

  llvm::AllocaInst* add_local(llvm::Type* type) {
    llvm::BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
    return llvm::IRBuilder<>(&entry.front()).CreateAlloca(type);
  }

  // llvm.sqrt.f32 is sqrtf, and so on.
  Value* call_libm(llvm::IntrinsicInst& call) {
    if (call.getType()->isStructTy()) return nullptr;
    std::string name = llvm::Intrinsic::getBaseName(call.getIntrinsicID()).split('.').second.str();
    if (name == "minnum" || name == "maxnum") name = "f" + name.substr(0, 3);
    llvm::SmallVector<Value*> arguments;
    for (Value* argument : call.args()) arguments.push_back(widen(argument));
    if (is_f32(arguments.front())) name += 'f';
    if (!is_bf16(&call)) return call_library(name, call.getType(), arguments);
    return narrow(call_library(name, builder_.getFloatTy(), arguments));
  }

  llvm::IRBuilder<> builder_;
};

// libgcc's names for the types: si and di for integers, sf and df for floats.
std::string mode_of(const llvm::Type* type) {
  return std::string(type->getScalarSizeInBits() > 32 ? "d" : "s") +
         (type->isFPOrFPVectorTy() ? "f" : "i");
}

}  // namespace

void legalise(llvm::Function& function) {
  std::vector<Instruction*> original;
  for (Instruction& instruction : llvm::instructions(function)) original.push_back(&instruction);
  for (Instruction* instruction : original) {
    Value* replacement = Legaliser(*instruction).visit(*instruction);
    if (replacement == nullptr) continue;
    if (!instruction->use_empty()) instruction->replaceAllUsesWith(replacement);
    instruction->eraseFromParent();
  }
}

std::string helper_routine(const Instruction& instruction) {
  using namespace llvm::PatternMatch;
  if (!instruction.isBinaryOp() && !instruction.isCast() &&
      !llvm::isa<llvm::FCmpInst>(instruction)) {
    return "";
  }
  if (instruction.hasMetadata(native_key)) return "";
  if (instruction.isIntDivRem()) {
    // A narrow division by a constant becomes a multiply, whose whole product fits a register.
    const bool is_narrow = instruction.getType()->getScalarSizeInBits() <= 16;
    Value* divisor = instruction.getOperand(1);
    // LLVM's GlobalISel has shifts for every power of two but a signed remainder's.
    const bool shifts = match(divisor, m_Power2()) && instruction.getOpcode() != Instruction::SRem;
    if (shifts || (is_narrow && match(divisor, m_ImmConstant()))) return "";
  }

  const std::string to = mode_of(instruction.getType());
  const std::string from = mode_of(instruction.getOperand(0)->getType());
  switch (instruction.getOpcode()) {
    case Instruction::FAdd: return "__add" + to + "3";
    case Instruction::FSub: return "__sub" + to + "3";
    case Instruction::Mul: return to == "di" ? "__muldi3" : "";
    case Instruction::FMul: return "__mul" + to + "3";
    case Instruction::FDiv:
    case Instruction::SDiv: return "__div" + to + "3";
    case Instruction::UDiv: return "__udiv" + to + "3";
    case Instruction::SRem: return "__mod" + to + "3";
    case Instruction::URem: return "__umod" + to + "3";
    case Instruction::FPExt: return "__extend" + from + to + "2";
    case Instruction::FPTrunc: return "__trunc" + from + to + "2";
    case Instruction::FPToSI: return "__fix" + from + to;
    case Instruction::FPToUI: return "__fixuns" + from + to;
    case Instruction::SIToFP: return "__float" + from + to;
    case Instruction::UIToFP: return "__floatun" + from + to;
    case Instruction::FCmp: {
      auto test = llvm::cast<llvm::FCmpInst>(instruction).getPredicate();
      if (test == llvm::CmpInst::FCMP_ORD || test == llvm::CmpInst::FCMP_UNO) {
        return "__unord" + from + "2";
      }
      if (llvm::CmpInst::isUnordered(test)) test = llvm::CmpInst::getInversePredicate(test);
      return "__" + llvm::CmpInst::getPredicateName(test).drop_front().str() + from + "2";
    }
    default: return "";
  }
}

}  // namespace tilesim::compile
