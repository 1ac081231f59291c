// Integers are held to arithmetic in 128 bits, and floats to the host's FPU.
#include <fmt/format.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <random>

#include "tests/sim/ame/machine/assembly.hpp"

#pragma STDC FENV_ACCESS ON

using namespace tilesim;

namespace {

using Wide = __int128;

/// A register's low bits as a signed and as an unsigned number.
struct Number {
  Number(std::uint64_t word, unsigned bits)
      : u(word % (Wide{1} << bits)), s(u >> (bits - 1) ? u - (Wide{1} << bits) : u), bits(bits) {}

  Wide u, s;
  unsigned bits;
};

struct IntegerRule {
  const char* name;
  bool has_word_form;
  Wide (*result)(Number a, Number b);
};

#define RULE(name, has_word_form, ...) \
  {name, has_word_form, []([[maybe_unused]] Number a, Number b) -> Wide { return __VA_ARGS__; }}

const IntegerRule register_rules[] = {
    RULE("add", true, a.s + b.s),
    RULE("sub", true, a.s - b.s),
    RULE("sll", true, a.s*(Wide{1} << b.u % a.bits)),
    RULE("srl", true, a.u >> b.u % a.bits),
    RULE("sra", true, a.s >> b.u % a.bits),
    RULE("slt", false, a.s < b.s),
    RULE("sltu", false, a.u < b.u),
    RULE("xor", false, a.u ^ b.u),
    RULE("or", false, a.u | b.u),
    RULE("and", false, (a.u & b.u)),
    RULE("mul", true, (a.s * b.s)),
    RULE("mulh", false, (a.s * b.s) >> a.bits),
    RULE("mulhsu", false, (a.s * b.u) >> a.bits),
    RULE("mulhu", false, (static_cast<unsigned __int128>(a.u) * b.u) >> a.bits),
    RULE("div", true, b.s == 0 ? -1 : a.s / b.s),
    RULE("divu", true, b.u == 0 ? -1 : a.u / b.u),
    RULE("rem", true, b.s == 0 ? a.s : a.s % b.s),
    RULE("remu", true, b.u == 0 ? a.u : a.u % b.u),
};

const IntegerRule branch_rules[] = {
    RULE("beq", false, a.u == b.u), RULE("bne", false, a.u != b.u), RULE("blt", false, a.s < b.s),
    RULE("bge", false, a.s >= b.s), RULE("bltu", false, a.u < b.u), RULE("bgeu", false, a.u >= b.u),
};

const IntegerRule atomic_rules[] = {
    RULE("amoswap", true, b.u),
    RULE("amoadd", true, a.u + b.u),
    RULE("amoxor", true, a.u ^ b.u),
    RULE("amoand", true, (a.u & b.u)),
    RULE("amoor", true, a.u | b.u),
    RULE("amomin", true, std::min(a.s, b.s)),
    RULE("amomax", true, std::max(a.s, b.s)),
    RULE("amominu", true, std::min(a.u, b.u)),
    RULE("amomaxu", true, std::max(a.u, b.u)),
};

/// Code that takes a0 and a1, with room at (a2), and leaves what the rule gives in a0.
struct IntegerRoutine {
  std::string code;
  const IntegerRule* rule;
  unsigned bits;
};

std::vector<IntegerRoutine> integer_routines(unsigned xlen) {
  std::vector<IntegerRoutine> all;
  for (const IntegerRule& rule : register_rules) {
    all.push_back({fmt::format("{} a0, a0, a1", rule.name), &rule, xlen});
    if (xlen == 64 && rule.has_word_form) {
      all.push_back({fmt::format("{}w a0, a0, a1", rule.name), &rule, 32});
    }
  }
  for (const IntegerRule& rule : branch_rules) {
    all.push_back(
        {fmt::format("{} a0, a1, 1f; li a0, 0; ret; 1: li a0, 1", rule.name), &rule, xlen});
  }
  for (const IntegerRule& rule : atomic_rules) {
    for (unsigned bits = 32; bits <= xlen; bits *= 2) {
      all.push_back({fmt::format("s{1} a0, (a2); {0}.{1} a1, a1, (a2); l{1} a0, (a2)", rule.name,
                                 bits == 32 ? 'w' : 'd'),
                     &rule, bits});
    }
  }
  return all;
}

template <class Float>
struct FloatRule {
  const char* name;
  const char* operands;
  Float (*result)(Float a, Float b, Float c);
};

template <class Float>
const FloatRule<Float> float_rules[] = {
    {"fadd", "fa0, fa1", [](Float a, Float b, Float) { return a + b; }},
    {"fsub", "fa0, fa1", [](Float a, Float b, Float) { return a - b; }},
    {"fmul", "fa0, fa1", [](Float a, Float b, Float) { return a * b; }},
    {"fdiv", "fa0, fa1", [](Float a, Float b, Float) { return a / b; }},
    {"fsqrt", "fa0", [](Float a, Float, Float) { return std::sqrt(a); }},
    {"fmadd", "fa0, fa1, fa2", [](Float a, Float b, Float c) { return std::fma(a, b, c); }},
    {"fmsub", "fa0, fa1, fa2", [](Float a, Float b, Float c) { return std::fma(a, b, -c); }},
    {"fnmsub", "fa0, fa1, fa2", [](Float a, Float b, Float c) { return std::fma(-a, b, c); }},
    {"fnmadd", "fa0, fa1, fa2", [](Float a, Float b, Float c) { return std::fma(-a, b, -c); }},
};

constexpr unsigned nx = 1, uf = 2, of = 4, dz = 8, nv = 16;

unsigned host_flags() {
  const auto flag = [](int host, unsigned guest) { return std::fetestexcept(host) ? guest : 0; };
  return flag(FE_INEXACT, nx) | flag(FE_UNDERFLOW, uf) | flag(FE_OVERFLOW, of) |
         flag(FE_DIVBYZERO, dz) | flag(FE_INVALID, nv);
}

template <class Float, class Bits>
Float hard_float(std::mt19937_64& random) {
  using Limits = std::numeric_limits<Float>;
  constexpr Float edges[] = {0, 1, Limits::min(), Limits::max(), Limits::infinity()};
  const Bits sign = static_cast<Bits>(random() % 2) << (sizeof(Bits) * 8 - 1);
  const Bits edge = std::bit_cast<Bits>(edges[random() % std::size(edges)]);
  const Bits noise = static_cast<Bits>(random()) >> random() % (sizeof(Bits) * 8);
  const Bits choices[] = {edge, edge + noise, edge - noise, static_cast<Bits>(random())};
  return std::bit_cast<Float>(choices[random() % std::size(choices)] ^ sign);
}

template <class Float, class Bits>
void check_floats(unsigned xlen, char format, char width, Bits canonical_nan) {
  std::string text;
  for (const auto& rule : float_rules<Float>) {
    text += fmt::format("do_{0}: fscsr a0; {0}.{1} fa0, {2}; fs{3} fa0, (a1); frflags a0; ret\n",
                        rule.name, format, rule.operands, width);
  }
  const RiscvProgram program = test::assemble(xlen, text);
  RiscvMachine machine = test::boot(program);
  const std::uint64_t data = program.symbol("data").address;
  constexpr int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::mt19937_64 random(xlen);
  for (const auto& rule : float_rules<Float>) {
    for (unsigned trial = 0; trial < 3000; ++trial) {
      const Float a = hard_float<Float, Bits>(random), b = hard_float<Float, Bits>(random),
                  c = hard_float<Float, Bits>(random);
      // Half the trials start with NX set, which lets the hart use the host's arithmetic.
      const unsigned mode = trial % 2 == 0 ? random() % 4 : 0, old_flags = random() % 2 * nx;
      std::fesetround(host_modes[mode]);
      std::feclearexcept(FE_ALL_EXCEPT);
      const volatile Float expected = rule.result(a, b, c);
      unsigned flags = old_flags | host_flags();
      std::fesetround(FE_TONEAREST);
      // IEEE leaves 0 x inf + qNaN open, and RISC-V makes it invalid.
      const bool is_fused = std::string_view(rule.operands).ends_with("fa2");
      if (is_fused && ((a == 0 && std::isinf(b)) || (std::isinf(a) && b == 0))) flags |= nv;

      const RiscvResult result =
          machine.call(fmt::format("do_{}", rule.name), {mode << 5 | old_flags, data}, {a, b, c},
                       {.timing = false});
      Bits bits = 0;
      std::memcpy(&bits, machine.memory(data, sizeof bits).data(), sizeof bits);
      INFO(fmt::format("{} {:a} {:a} {:a} in mode {}", rule.name, a, b, c, mode));
      REQUIRE(bits == (std::isnan(expected) ? canonical_nan : std::bit_cast<Bits>(+expected)));
      REQUIRE(result.return_value == flags);
    }
  }
}

}  // namespace

TEST_CASE("hart: integer operations, branches and atomics agree with wide arithmetic") {
  std::mt19937_64 random(1);
  const std::uint64_t values[] = {0,         1,          31,         32,         63,
                                  ~0ULL,     INT32_MAX,  1ULL << 31, UINT32_MAX, ~0ULL << 31,
                                  INT64_MAX, 1ULL << 63, random(),   random(),   random() >> 40};
  for (const unsigned xlen : {32, 64}) {
    const std::vector routines = integer_routines(xlen);
    std::string text;
    for (std::size_t i = 0; i < routines.size(); ++i) {
      text += fmt::format("do_{}: {}; ret\n", i, routines[i].code);
    }
    const RiscvProgram program = test::assemble(xlen, text);
    RiscvMachine machine = test::boot(program);
    const std::uint64_t data = program.symbol("data").address;
    for (std::size_t i = 0; i < routines.size(); ++i) {
      const IntegerRoutine& routine = routines[i];
      for (const std::uint64_t a : values) {
        for (const std::uint64_t b : values) {
          const Number exact(routine.rule->result({a, routine.bits}, {b, routine.bits}),
                             routine.bits);
          const std::uint64_t expected = Number(exact.s, xlen).u;
          const RiscvResult result =
              machine.call(fmt::format("do_{}", i), {a, b, data}, {}, {.timing = false});
          REQUIRE_MESSAGE(result.return_value == expected, routine.code, " on ", a, ", ", b);
        }
      }
    }
  }
}

TEST_CASE("hart: float arithmetic agrees with the host's in bits and flags") {
  for (const unsigned xlen : {32, 64}) {
    check_floats<float, std::uint32_t>(xlen, 's', 'w', 0x7fc00000);
    check_floats<double, std::uint64_t>(xlen, 'd', 'd', 0x7ff8000000000000);
  }
}

TEST_CASE("hart: the host's rounding mode does not reach the guest") {
  const RiscvProgram program =
      test::assemble(64, "third: fsflagsi 1; fdiv.s fa0, fa0, fa1; fmv.x.w a0, fa0; ret");
  RiscvMachine machine = test::boot(program);
  std::fesetround(FE_TOWARDZERO);
  const RiscvResult result = machine.call("third", {}, {1.0F, 3.0F}, {.timing = false});
  std::fesetround(FE_TONEAREST);
  CHECK(result.return_value == 0x3eaaaaab);
}

TEST_CASE("hart: conversions, comparisons and signs follow the manual's tables") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  constexpr double signalling = std::numeric_limits<double>::signaling_NaN();
  const struct {
    const char* code;
    double a, b;
    std::uint64_t result;
    unsigned flags;
  } cases[] = {
      {"fcvt.w.d a0, fa0, rne", 2.5, 0, 2, nx},
      {"fcvt.w.d a0, fa0, rmm", -2.5, 0, -3ULL, nx},
      {"fcvt.w.d a0, fa0", nan, 0, INT32_MAX, nv},
      {"fcvt.w.d a0, fa0", -3e9, 0, ~0ULL << 31, nv},
      {"fcvt.wu.d a0, fa0", 3e9, 0, 0xffffffffb2d05e00, 0},
      {"fcvt.wu.d a0, fa0, rtz", -0.9, 0, 0, nx},
      {"fcvt.lu.d a0, fa0", -1, 0, 0, nv},
      {"fcvt.l.d a0, fa0", infinity, 0, INT64_MAX, nv},
      {"li a0, -1; fcvt.s.wu fa0, a0; fmv.x.w a0, fa0", 0, 0, 0x4f800000, nx},
      {"li a0, -1; fcvt.d.l fa0, a0; fmv.x.d a0, fa0", 0, 0, 0xbff0000000000000, 0},
      {"fcvt.s.d fa0, fa0, rtz; fmv.x.d a0, fa0", 1e300, 0, 0xffffffff7f7fffff, of | nx},
      {"fadd.s fa0, fa0, fa0; fmv.x.w a0, fa0", 1, 0, 0x7fc00000, 0},  // Not NaN-boxed.
      {"feq.d a0, fa0, fa1", nan, nan, 0, 0},
      {"feq.d a0, fa0, fa1", signalling, 1, 0, nv},
      {"flt.d a0, fa0, fa1", nan, 1, 0, nv},
      {"fle.d a0, fa0, fa1", 0.0, -0.0, 1, 0},
      {"fmin.d fa0, fa0, fa1; fmv.x.d a0, fa0", 0.0, -0.0, 1ULL << 63, 0},
      {"fmax.d fa0, fa0, fa1; fmv.x.d a0, fa0", signalling, 2, 1ULL << 62, nv},
      {"fsgnjx.d fa0, fa0, fa1; fmv.x.d a0, fa0", -2, -1, 1ULL << 62, 0},
      {"fclass.d a0, fa0", -infinity, 0, 1 << 0, 0},
      {"fclass.d a0, fa0", 1e-310, 0, 1 << 5, 0},
      {"fclass.d a0, fa0", signalling, 0, 1 << 8, 0},
  };
  std::string text;
  for (const auto& row : cases) text += fmt::format("do_{}: {}; ret\n", &row - cases, row.code);
  const RiscvProgram program = test::assemble(64, text);
  RiscvMachine machine = test::boot(program);
  constexpr unsigned fflags = 1;
  for (const auto& row : cases) {
    INFO(std::string(row.code), " on ", row.a);
    machine.write_csr(fflags, 0);
    CHECK(machine.call(fmt::format("do_{}", &row - cases), {}, {row.a, row.b}).return_value ==
          row.result);
    CHECK(machine.read_csr(fflags) == row.flags);
  }
}
