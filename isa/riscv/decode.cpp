#include <algorithm>

#include "isa/riscv/compressed.hpp"
#include "isa/riscv/instruction.hpp"

namespace tilesim::riscv {
namespace {

std::int32_t immediate(const Row& row, const Instruction& in) {
  const std::uint32_t sign = in.field(31, 1) != 0 ? ~0U : 0U;
  if (row.has("zimm")) return in.field(15, 5);
  if (row.has("simm")) return sign << 12 | in.field(25, 7) << 5 | in.field(7, 5);
  if (row.has("imm")) return sign << 12 | in.field(20, 12);
  if (row.has("shamt")) return in.field(20, 6);
  if (row.has("upper")) return in.field(12, 20) << 12;
  if (row.has("branch")) {
    return sign << 12 | in.field(7, 1) << 11 | in.field(25, 6) << 5 | in.field(8, 4) << 1;
  }
  if (row.has("jump")) {
    return sign << 20 | in.field(12, 8) << 12 | in.field(20, 1) << 11 | in.field(21, 10) << 1;
  }
  return 0;
}

Instruction split(std::uint32_t word, unsigned xlen) {
  const Row* found = std::ranges::find_if(
      rows, [&](const Row& row) { return row.pattern.matches(word) && admits(row.width, xlen); });
  Instruction in{.word = word, .op = static_cast<Op>(found - rows)};
  in.immediate = immediate(*found, in);
  in.rd = in.field(7, 5);
  in.rs1 = in.field(15, 5);
  in.rs2 = in.field(20, 5);
  return in;
}

}  // namespace

Instruction decode(std::uint32_t word, unsigned xlen) {
  Instruction in = (word & 3) == 3 ? split(word, xlen) : expand(word, xlen);
  const Row& found = row(in.op);
  if (found.has("shamt") && static_cast<unsigned>(in.immediate) >= xlen) {
    return {.word = in.word, .length = in.length};
  }
  const auto place = [&](unsigned number, const char* as_integer, const char* as_float) {
    return found.has(as_float) ? first_float_register + number : found.has(as_integer) ? number : 0;
  };
  in.rd = place(in.rd, "rd", "fd");
  in.rs1 = place(in.rs1, "rs1", "fs1");
  in.rs2 = place(in.rs2, "rs2", "fs2");
  in.rs3 = place(in.field(27, 5), "rs3", "fs3");
  if (in.rd == 0) in.rd = discard_register;
  return in;
}

std::optional<Instruction> fetch(const Ram& ram, std::uint64_t pc, unsigned xlen) {
  const auto half = ram.read<std::uint16_t>(pc);
  if (half && (*half & 3) != 3) return decode(*half, xlen);
  if (const auto word = ram.read<std::uint32_t>(pc)) return decode(*word, xlen);
  return std::nullopt;
}

}  // namespace tilesim::riscv
