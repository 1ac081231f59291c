#include "sim/aie/binary/lift/runtime_routines.hpp"

#include <fmt/format.h>

#include <map>

#include "sim/aie/jit/emit/soft_arithmetic.hpp"

namespace tilesim::binary {
namespace {

using llvm::Instruction;
using Arguments = llvm::ArrayRef<Value*>;
using Table = std::map<std::string, RuntimeRoutine>;

struct Mode {
  const char* name;
  char letter;
};
constexpr Mode integers[] = {{"si", 'w'}, {"di", 'd'}}, reals[] = {{"sf", 'f'}, {"df", 'g'}};

struct Binary {
  const char* name;
  Instruction::BinaryOps opcode;
};
// clang-format off
constexpr Binary divisions[] = {{"div", Instruction::SDiv}, {"udiv", Instruction::UDiv}, {"mod", Instruction::SRem}, {"umod", Instruction::URem}};
constexpr Binary shifts[] = {{"ashl", Instruction::Shl}, {"lshr", Instruction::LShr}, {"ashr", Instruction::AShr}};
constexpr Binary real_arithmetic[] = {{"add", Instruction::FAdd}, {"sub", Instruction::FSub}, {"mul", Instruction::FMul}, {"div", Instruction::FDiv}};
// clang-format on

// Each gives -1, 0 or 1. They differ only in what they make of a NaN.
constexpr std::pair<const char*, int> comparisons[] = {{"eq", 1}, {"ne", 1},  {"lt", 1},
                                                       {"le", 1}, {"gt", -1}, {"ge", -1}};

void add_integer_routines(Table& table, Mode mode) {
  const std::string binary(3, mode.letter);
  for (const Binary division : divisions) {
    table[fmt::format("__{}{}3", division.name, mode.name)] = {
        binary, [=](CoreBuilder& ir, Arguments in) {
          ir.when(ir.CreateIsNull(in[1]),
                  [&] { ir.raise(trap::undefined_behaviour, "division by zero", true); });
          return jit::divide(ir, division.opcode, in[0], in[1]);
        }};
  }
  for (const Binary shift : shifts) {
    table[fmt::format("__{}{}3", shift.name, mode.name)] = {
        {mode.letter, mode.letter, 'w'}, [=](CoreBuilder& ir, Arguments in) {
          llvm::Type* type = in[0]->getType();
          return ir.CreateBinOp(
              shift.opcode, in[0],
              ir.CreateAnd(ir.CreateZExt(in[1], type), type->getIntegerBitWidth() - 1));
        }};
  }
  table[fmt::format("__mul{}3", mode.name)] = {
      binary, [](CoreBuilder& ir, Arguments in) { return ir.CreateMul(in[0], in[1]); }};
}

void add_real_routines(Table& table, Mode mode) {
  const std::string test{'w', mode.letter, mode.letter};
  for (const Binary operation : real_arithmetic) {
    table[fmt::format("__{}{}3", operation.name, mode.name)] = {
        std::string(3, mode.letter), [=](CoreBuilder& ir, Arguments in) {
          return jit::with_soft_nan(ir, ir.CreateBinOp(operation.opcode, in[0], in[1]), in[0],
                                    in[1]);
        }};
  }
  for (const auto& comparison : comparisons) {
    table[fmt::format("__{}{}2", comparison.first, mode.name)] = {
        test, [=](CoreBuilder& ir, Arguments in) {
          Value* order =
              ir.CreateSelect(ir.CreateFCmpOLT(in[0], in[1]), ir.getInt32(-1),
                              ir.CreateZExt(ir.CreateFCmpOGT(in[0], in[1]), ir.getInt32Ty()));
          return ir.CreateSelect(ir.CreateFCmpUNO(in[0], in[1]), ir.getInt32(comparison.second),
                                 order);
        }};
  }
  table[fmt::format("__unord{}2", mode.name)] = {
      test, [](CoreBuilder& ir, Arguments in) { return ir.CreateFCmpUNO(in[0], in[1]); }};
  table[fmt::format("__neg{}2", mode.name)] = {
      std::string(2, mode.letter),
      [](CoreBuilder& ir, Arguments in) { return ir.CreateFNeg(in[0]); }};
}

void add_conversions(Table& table, Mode real, Mode integer, bool is_signed) {
  table[fmt::format("__fix{}{}{}", is_signed ? "" : "uns", real.name, integer.name)] = {
      {integer.letter, real.letter}, [=](CoreBuilder& ir, Arguments in) {
        return jit::to_integer(ir, in[0], type_of(integer.letter, ir), is_signed);
      }};
  table[fmt::format("__float{}{}{}", is_signed ? "" : "un", integer.name, real.name)] = {
      {real.letter, integer.letter}, [=](CoreBuilder& ir, Arguments in) {
        return ir.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, in[0],
                             type_of(real.letter, ir));
      }};
}

// Chess's library is Berkeley's SoftFloat, whose comparisons give a flag.
void add_chess_routines(Table& table) {
  for (const Binary operation : real_arithmetic)
    table[fmt::format("float32_{}", operation.name)] =
        table.at(fmt::format("__{}sf3", operation.name));
  table["int32_to_float32"] = table.at("__floatsisf");
  table["float32_to_int32_round_to_zero"] = table.at("__fixsfsi");
  for (const auto test :
       {llvm::CmpInst::FCMP_OEQ, llvm::CmpInst::FCMP_OLT, llvm::CmpInst::FCMP_OLE}) {
    table["float32_" + llvm::CmpInst::getPredicateName(test).drop_front().str()] = {
        "wff", [=](CoreBuilder& ir, Arguments in) { return ir.CreateFCmp(test, in[0], in[1]); }};
  }
}

Table all_routines() {
  Table table;
  for (const Mode integer : integers) add_integer_routines(table, integer);
  for (const Mode real : reals) {
    add_real_routines(table, real);
    for (const Mode integer : integers) {
      for (const bool is_signed : {true, false}) add_conversions(table, real, integer, is_signed);
    }
  }
  table["__extendsfdf2"] = {
      "gf", [](CoreBuilder& ir, Arguments in) { return ir.CreateFPExt(in[0], ir.getDoubleTy()); }};
  table["__truncdfsf2"] = {
      "fg", [](CoreBuilder& ir, Arguments in) { return ir.CreateFPTrunc(in[0], ir.getFloatTy()); }};
  add_chess_routines(table);
  return table;
}

}  // namespace

const RuntimeRoutine* find_runtime_routine(const std::string& name) {
  static const Table table = all_routines();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

llvm::Type* type_of(char letter, CoreBuilder& ir) {
  switch (letter) {
    case 'f': return ir.getFloatTy();
    case 'g': return ir.getDoubleTy();
    case 'w': return ir.getInt32Ty();
    default: return ir.getInt64Ty();
  }
}

}  // namespace tilesim::binary
