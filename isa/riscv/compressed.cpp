#include "isa/riscv/compressed.hpp"

#include <array>

namespace tilesim::riscv {
namespace {

/// Where a register's number comes from: bits 11:7 or 6:2, or 9:7 or 4:2 for x8 to x15.
enum Register { zero, ra, sp, high, low, high3, low3 };

struct Immediate {
  std::uint16_t bits = 0;                    ///< The bits of the word that hold it.
  std::array<std::uint8_t, 11> places = {};  ///< Where each of them goes, from the top down.
  bool is_signed = false;
};

constexpr Immediate none;
constexpr Immediate small{0x107c, {5, 4, 3, 2, 1, 0}, true};
constexpr Immediate shift{0x107c, {5, 4, 3, 2, 1, 0}};
constexpr Immediate upper{0x107c, {17, 16, 15, 14, 13, 12}, true};
constexpr Immediate frame{0x107c, {9, 4, 6, 8, 7, 5}, true};
constexpr Immediate local{0x1fe0, {5, 4, 9, 8, 7, 6, 2, 3}};
constexpr Immediate word_at{0x1c60, {5, 4, 3, 2, 6}};
constexpr Immediate double_at{0x1c60, {5, 4, 3, 7, 6}};
constexpr Immediate word_from_stack{0x107c, {5, 4, 3, 2, 7, 6}};
constexpr Immediate double_from_stack{0x107c, {5, 4, 3, 8, 7, 6}};
constexpr Immediate word_to_stack{0x1f80, {5, 4, 3, 2, 7, 6}};
constexpr Immediate double_to_stack{0x1f80, {5, 4, 3, 8, 7, 6}};
constexpr Immediate jump{0x1ffc, {11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5}, true};
constexpr Immediate branch{0x1c7c, {8, 4, 3, 7, 6, 2, 1, 5}, true};

struct Expansion {
  Pattern pattern;
  Width width;
  Op op;
  Register rd = zero, rs1 = zero, rs2 = zero;
  Immediate immediate = none;
};

using enum Op;
using enum Width;

// The first row that matches is the one meant, so a reserved encoding stands before its family.
// clang-format off
constexpr Expansion expansions[] = {
    {"000 000 000 00 ... 00", any,  op_illegal},
    {"000 ... ... .. ... 00", any,  op_addi,  low3,  sp,    zero, local},
    {"001 ... ... .. ... 00", any,  op_fld,   low3,  high3, zero, double_at},
    {"010 ... ... .. ... 00", any,  op_lw,    low3,  high3, zero, word_at},
    {"011 ... ... .. ... 00", rv32, op_flw,   low3,  high3, zero, word_at},
    {"011 ... ... .. ... 00", rv64, op_ld,    low3,  high3, zero, double_at},
    {"101 ... ... .. ... 00", any,  op_fsd,   zero,  high3, low3, double_at},
    {"110 ... ... .. ... 00", any,  op_sw,    zero,  high3, low3, word_at},
    {"111 ... ... .. ... 00", rv32, op_fsw,   zero,  high3, low3, word_at},
    {"111 ... ... .. ... 00", rv64, op_sd,    zero,  high3, low3, double_at},

    {"000 . ..... ..... 01",  any,  op_addi,  high,  high,  zero, small},
    {"001 . ..... ..... 01",  rv32, op_jal,   ra,    zero,  zero, jump},
    {"001 . 00000 ..... 01",  rv64, op_illegal},
    {"001 . ..... ..... 01",  rv64, op_addiw, high,  high,  zero, small},
    {"010 . ..... ..... 01",  any,  op_addi,  high,  zero,  zero, small},
    {"011 0 ..... 00000 01",  any,  op_illegal},
    {"011 . 00010 ..... 01",  any,  op_addi,  sp,    sp,    zero, frame},
    {"011 . ..... ..... 01",  any,  op_lui,   high,  zero,  zero, upper},
    {"100 . 00 ... ..... 01", any,  op_srli,  high3, high3, zero, shift},
    {"100 . 01 ... ..... 01", any,  op_srai,  high3, high3, zero, shift},
    {"100 . 10 ... ..... 01", any,  op_andi,  high3, high3, zero, small},
    {"100 011 ... 00 ... 01", any,  op_sub,   high3, high3, low3},
    {"100 011 ... 01 ... 01", any,  op_xor,   high3, high3, low3},
    {"100 011 ... 10 ... 01", any,  op_or,    high3, high3, low3},
    {"100 011 ... 11 ... 01", any,  op_and,   high3, high3, low3},
    {"100 111 ... 00 ... 01", rv64, op_subw,  high3, high3, low3},
    {"100 111 ... 01 ... 01", rv64, op_addw,  high3, high3, low3},
    {"101 . ..... ..... 01",  any,  op_jal,   zero,  zero,  zero, jump},
    {"110 ... ... ..... 01",  any,  op_beq,   zero,  high3, zero, branch},
    {"111 ... ... ..... 01",  any,  op_bne,   zero,  high3, zero, branch},

    {"000 . ..... ..... 10",  any,  op_slli,  high,  high,  zero, shift},
    {"001 . ..... ..... 10",  any,  op_fld,   high,  sp,    zero, double_from_stack},
    {"010 . 00000 ..... 10",  any,  op_illegal},
    {"010 . ..... ..... 10",  any,  op_lw,    high,  sp,    zero, word_from_stack},
    {"011 . ..... ..... 10",  rv32, op_flw,   high,  sp,    zero, word_from_stack},
    {"011 . 00000 ..... 10",  rv64, op_illegal},
    {"011 . ..... ..... 10",  rv64, op_ld,    high,  sp,    zero, double_from_stack},
    {"100 0 00000 00000 10",  any,  op_illegal},
    {"100 0 ..... 00000 10",  any,  op_jalr,  zero,  high},
    {"100 0 ..... ..... 10",  any,  op_add,   high,  zero,  low},
    {"100 1 00000 00000 10",  any,  op_ebreak},
    {"100 1 ..... 00000 10",  any,  op_jalr,  ra,    high},
    {"100 1 ..... ..... 10",  any,  op_add,   high,  high,  low},
    {"101 . ..... ..... 10",  any,  op_fsd,   zero,  sp,    low,  double_to_stack},
    {"110 . ..... ..... 10",  any,  op_sw,    zero,  sp,    low,  word_to_stack},
    {"111 . ..... ..... 10",  rv32, op_fsw,   zero,  sp,    low,  word_to_stack},
    {"111 . ..... ..... 10",  rv64, op_sd,    zero,  sp,    low,  double_to_stack},
};
// clang-format on

std::uint8_t number(Register source, unsigned word) {
  switch (source) {
    case high: return word >> 7 & 31;
    case low: return word >> 2 & 31;
    case high3: return 8 + (word >> 7 & 7);
    case low3: return 8 + (word >> 2 & 7);
    default: return source;
  }
}

std::int32_t gather(const Immediate& immediate, unsigned word) {
  std::int32_t value = 0;
  auto place = immediate.places.begin();
  for (int bit = 12; bit >= 2; --bit) {
    if (immediate.bits >> bit & 1) value |= (word >> bit & 1) << *place++;
  }
  const bool is_negative = immediate.is_signed && (word >> 12 & 1);
  return is_negative ? value - (2 << immediate.places[0]) : value;
}

}  // namespace

Instruction expand(std::uint16_t word, unsigned xlen) {
  for (const Expansion& row : expansions) {
    if (!row.pattern.matches(word) || !admits(row.width, xlen)) continue;
    return {.word = word,
            .immediate = gather(row.immediate, word),
            .op = row.op,
            .rd = number(row.rd, word),
            .rs1 = number(row.rs1, word),
            .rs2 = number(row.rs2, word),
            .length = 2};
  }
  return {.word = word, .length = 2};
}

}  // namespace tilesim::riscv
