// The scalar unit. The rules for shifts, `clb` and `divs` are those that AIE2 silicon shows.
#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {
namespace {

using aie::Opcode;
using enum llvm::CmpInst::Predicate;
using enum llvm::Instruction::BinaryOps;
using enum llvm::Instruction::CastOps;
using Operator = llvm::Instruction::BinaryOps;

// A pointer plus a number points into the same object. No other sum does.
Value* origin_of_sum(Execution& run) {
  Value *first = run.origin(1), *second = run.origin(2);
  if (second == nullptr) return first;
  CoreBuilder& ir = run.ir;
  return ir.CreateSelect(ir.CreateIsNull(first), second,
                         ir.CreateSelect(ir.CreateIsNull(second), first, ir.getInt32(0)));
}

// After a subtraction the carry is a borrow.
template <Operator how, bool takes_carry>
void with_carry(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value* wide = ir.CreateBinOp(how, ir.to_word(run.read(1)), ir.to_word(run.read(2)));
  if (takes_carry) wide = ir.CreateBinOp(how, wide, ir.to_word(ir.read("srcarry")));
  run.write(0, ir.CreateTrunc(wide, ir.getInt32Ty()),
            how == Add && !takes_carry ? origin_of_sum(run) : nullptr);
  run.write("srcarry", ir.CreateTrunc(ir.CreateLShr(wide, 32), ir.getInt32Ty()));
}

void add_without_carry(Execution& run) {
  run.write(0, run.ir.CreateAdd(run.read(1), run.read(2)), origin_of_sum(run));
}

// Compilers copy a register by `or`, so that keeps a pointer's origin.
template <Operator how>
void plain(Execution& run) {
  const bool is_copy = how == Or && &run.instruction.reg(1) == &run.instruction.reg(2);
  run.write(0, run.ir.CreateBinOp(how, run.read(1), run.read(2)),
            is_copy ? run.origin(1) : nullptr);
}

template <Operator how>
void accumulate(Execution& run) {
  run.write(0, run.ir.CreateBinOp(how, run.read(1), run.ir.CreateMul(run.read(2), run.read(3))));
}

// With one operand, it compares that with zero.
template <llvm::CmpInst::Predicate relation>
void compare(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value* other = run.operand_count() == 3 ? run.read(2) : ir.getInt32(0);
  run.write(0, ir.CreateZExt(ir.CreateICmp(relation, run.read(1), other), ir.getInt32Ty()));
}

// A negative count shifts to the right. Either way only five bits of its magnitude count.
template <Operator rightwards>
void shift(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value *value = run.read(1), *count = run.read(2);
  Value* right = ir.CreateBinOp(rightwards, value, ir.CreateAnd(ir.CreateNeg(count), 31));
  Value* left = ir.CreateShl(value, ir.CreateAnd(count, 31));
  run.write(0, ir.CreateSelect(ir.CreateIsNeg(count), right, left));
}

template <llvm::CmpInst::Predicate relation>
void select(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value* holds = ir.CreateICmp(relation, run.read(3), ir.getInt32(0));
  run.write(0, ir.CreateSelect(holds, run.read(1), run.read(2)),
            ir.CreateSelect(holds, run.origin(1), run.origin(2)));
}

// One bit of a long division. The dividend leaves r31 at the top as the quotient enters below.
void divide_step(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value *bits = run.read(1), *divisor = run.read(3);
  Value* remainder = ir.CreateOr(ir.CreateShl(run.read(2), 1), ir.CreateLShr(bits, 31));
  Value* fits = ir.CreateICmpUGE(remainder, divisor);
  run.write(1, ir.CreateOr(ir.CreateShl(bits, 1), ir.CreateZExt(fits, ir.getInt32Ty())));
  run.write(0, ir.CreateSelect(fits, ir.CreateSub(remainder, divisor), remainder));
}

template <llvm::Instruction::CastOps how, unsigned bits>
void extend(Execution& run) {
  CoreBuilder& ir = run.ir;
  run.write(0,
            ir.CreateCast(how, ir.CreateTrunc(run.read(1), ir.getIntNTy(bits)), ir.getInt32Ty()));
}

void absolute(Execution& run) {
  run.write(0, run.ir.CreateBinaryIntrinsic(llvm::Intrinsic::abs, run.read(1), run.ir.getFalse()));
}

// Leading bits are those that equal the sign, which is one of them.
template <bool of_the_sign>
void count_leading(Execution& run) {
  CoreBuilder& ir = run.ir;
  Value* value = run.read(1);
  if (of_the_sign) value = ir.CreateXor(value, ir.CreateAShr(value, 31));
  run.write(0, ir.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, value, ir.getFalse()));
}

void count_ones(Execution& run) {
  run.write(0, run.ir.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, run.read(1)));
}

// The shift register of a conversion holds a signed number.
Value* convert(Execution& run, Opcode opcode, Value* value, unsigned shift) {
  CoreBuilder& ir = run.ir;
  Value* places = ir.CreateTrunc(run.read(shift), ir.getIntNTy(run.bits_of(shift)));
  return ir.operation(opcode, ir.getInt32Ty(), {value, ir.CreateSExt(places, ir.getInt32Ty())});
}

template <Opcode opcode>
void only_convert(Execution& run) {
  run.write(0, convert(run, opcode, run.read(1), 2));
}

// Either end may be in fixed point, and is then followed by its shift.
template <Opcode opcode>
void nonlinear(Execution& run) {
  const bool gives_fixed = run.instruction.reg(1).file == File::shift;
  const unsigned source = gives_fixed ? 2 : 1;
  Value* value = run.read(source);
  if (source + 1 < run.operand_count())
    value = convert(run, Opcode::fix_to_float, value, source + 1);
  value = run.ir.operation(opcode, run.ir.getInt32Ty(), {value});
  run.write(0, gives_fixed ? convert(run, Opcode::float_to_fix, value, 1) : value);
}

// clang-format off
constexpr Meaning rows[] = {
  {.outlines = "add *, #",    .compute = with_carry<Add, false>, .role = Role::move},
  {.outlines = "add.nc *, #", .compute = add_without_carry,      .role = Role::move},
  {"add",        with_carry<Add, false>},  {"adc",        with_carry<Add, true>},
  {"sub",        with_carry<Sub, false>},  {"sbc",        with_carry<Sub, true>},
  {"add.nc",     add_without_carry},       {"abs",        absolute},
  {"and",        plain<And>},              {"or",         plain<Or>},
  {"xor",        plain<Xor>},              {"mul",        plain<Mul>},
  {"mac",        accumulate<Add>},         {"msc",        accumulate<Sub>},
  {"eq|eqz",     compare<ICMP_EQ>},        {"ne|nez",     compare<ICMP_NE>},
  {"ge",         compare<ICMP_SGE>},       {"lt",         compare<ICMP_SLT>},
  {"geu",        compare<ICMP_UGE>},       {"ltu",        compare<ICMP_ULT>},
  {"lshl",       shift<LShr>},             {"ashl",       shift<AShr>},
  {"sel.eqz",    select<ICMP_EQ>},         {"sel.nez",    select<ICMP_NE>},
  {"extend.s8",  extend<SExt, 8>},         {"extend.u8",  extend<ZExt, 8>},
  {"extend.s16", extend<SExt, 16>},        {"extend.u16", extend<ZExt, 16>},
  {"clb",        count_leading<true>},     {"clz",        count_leading<false>},
  {"popcount",   count_ones},              {"divs",       divide_step},

  {"mov r, r.fltfx, s", only_convert<Opcode::float_to_fix>},
  {"mov r, r.fxflt, s", only_convert<Opcode::fix_to_float>},
  {"inv",               nonlinear<Opcode::inv_f>},
  {"invsqrt",           nonlinear<Opcode::invsqrt_f>},
  {"sqrt",              nonlinear<Opcode::sqrt_f>},
};
// clang-format on

}  // namespace

std::span<const Meaning> arithmetic_meanings() { return rows; }

}  // namespace tilesim::binary
