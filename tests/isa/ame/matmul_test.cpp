#include <doctest/doctest.h>

#include <cfenv>

#include "tests/isa/ame/oracle.hpp"
#include "tests/isa/ame/rig.hpp"

namespace tilesim::ame_test {
namespace {

struct Problem {
  std::string mnemonic;
  Config config;
  Type c_type, a_type, b_type;
  Elements c = {}, a = {}, b = {};

  [[nodiscard]] unsigned squares() const {
    return std::max(config.unit_bits / std::min(bits_of(a_type), bits_of(b_type)), 1U);
  }
  [[nodiscard]] std::size_t source_size() const { return squares() * config.square_elements(); }

  void draw(Samples& samples) {
    c = samples.elements(c_type, config.square_elements());
    a = samples.elements(a_type, source_size());
    b = samples.elements(b_type, source_size());
  }

  /// Finite floats, with products near 2^exponent.
  void draw_near(Samples& samples, int exponent) {
    const int share = exponent_bits(a_type) < 8 ? 0 : exponent_bits(b_type) < 8 ? 2 : 1;
    c = samples.floats_near(c_type, exponent, config.square_elements());
    a = samples.floats_near(a_type, exponent * share / 2, source_size());
    b = samples.floats_near(b_type, exponent - exponent * share / 2, source_size());
  }

  [[nodiscard]] std::string name() const {
    return mnemonic + " at N " + std::to_string(config.tile) + " on types c, a, b " +
           hex({c_type, a_type, b_type});
  }
};

std::string text(const Elements& square, unsigned flags) {
  return hex(square) + ", flags " + hex(flags);
}

std::string on_unit(const Problem& p, bool fast_paths) {
  Config config = p.config;
  config.fast_paths = fast_paths;
  Rig rig(config);
  rig.put_accumulator(0, p.c_type, p.c);
  rig.put(8, p.a_type, p.a);
  rig.put(16, p.b_type, p.b);
  rig.must(p.mnemonic, {0, 8, 16});
  const unsigned flags = rig.take_flags();
  REQUIRE((rig.get(8, p.a_type, p.a.size()) == p.a && rig.get(16, p.b_type, p.b.size()) == p.b));
  return text(rig.get_accumulator(0), flags);
}

std::string by_oracle(const Problem& p) {
  const std::size_t n = p.config.tile;
  Elements c(n * n);
  unsigned flags = 0;
  for (std::size_t place = 0; place < n * n; ++place) {
    const std::size_t i = place / n, j = place % n;
    std::vector<Element> a, b;
    for (std::size_t s = 0; s < p.a.size(); s += n * n) {
      for (std::size_t q = 0; q < n; ++q) {
        a.push_back(
            {p.a_type, p.a[s + (p.mnemonic.starts_with("mmulat") ? q * n + i : i * n + q)]});
        b.push_back(
            {p.b_type, p.b[s + (p.mnemonic.starts_with("mmulbt") ? j * n + q : q * n + j)]});
      }
    }
    const Result result = oracle::dot({p.c_type, p.c[place]}, a, b, p.mnemonic.ends_with("neg.2d"));
    c[place] = result.bits;
    flags |= result.flags;
  }
  return text(c, flags);
}

/// The oracle is too slow for many terms. There the general path, which is held to it, stands in.
void check_fast_path(const Problem& p) {
  INFO(p.name());
  const bool is_small = p.source_size() * p.config.tile <= 1024;
  REQUIRE(on_unit(p, true) == (is_small ? by_oracle(p) : on_unit(p, false)));
}

TEST_CASE("ame matmul: each form agrees with the oracle, in any mix of datatypes") {
  Samples samples(11);
  for (const std::string& mnemonic : mnemonics({Kind::matmul})) {
    for (int round = 0; round < 600; ++round) {
      const auto type = [&] {
        return round % 3 == 0   ? samples.type()
               : round % 3 == 1 ? samples.float_type()
                                : samples.integer_type();
      };
      Problem p{mnemonic, roomy(2 << samples.below(2), 16 << samples.below(3)), type(), type(),
                type()};
      if (!Rig(p.config).fits({p.a_type, p.b_type})) continue;
      p.draw(samples);
      if (round % 6 == 1) p.draw_near(samples, 0);
      INFO(p.name());
      const std::string expected = by_oracle(p);
      REQUIRE(on_unit(p, false) == expected);
      REQUIRE(on_unit(p, true) == expected);
    }
  }
}

TEST_SUITE_BEGIN("fast paths");

TEST_CASE("ame matmul: the fast path for integers is exact") {
  Samples samples(12);
  for (const std::string& mnemonic : mnemonics({Kind::matmul})) {
    for (const unsigned tile : {4, 8, 16, 32}) {
      for (unsigned bits = 0; bits < 16; ++bits) {
        const auto type = [&](unsigned size) { return samples.below(2) ? int_of(size) : size; };
        Problem p{mnemonic, roomy(tile), type(32), type(4 << bits / 4), type(4 << bits % 4)};
        p.draw(samples);
        check_fast_path(p);
      }
    }
  }
}

TEST_CASE("ame matmul: the fast path for floats is exact") {
  Samples samples(13);
  const std::vector<std::string> forms = mnemonics({Kind::matmul});
  for (int round = 0; round < 1500; ++round) {
    const unsigned tile = round % 50 == 0 ? 32 : 4 << samples.below(3);
    Problem p{forms[samples.below(6)], roomy(tile), fp32 | float_roundings[samples.below(4)],
              float_formats[samples.below(5)], float_formats[samples.below(5)]};
    p.draw(samples);
    const int exponents[] = {0, -124, -140, 126};
    if (round % 5 < 4) p.draw_near(samples, exponents[round % 5]);
    check_fast_path(p);
  }
}

TEST_CASE("ame matmul: the fast path raises each lone term's flags, and no others") {
  // All elements of a source are alike but one, so few flags are raised at once.
  Samples samples(14);
  for (int round = 0; round < 20000; ++round) {
    const Type source = round % 4 ? fp32 : bf16;
    Problem p{round % 3 ? "mmulacc.2d" : "mmulbtaccneg.2d", roomy(4),
              fp32 | float_roundings[samples.below(4)], source, source};
    p.c.assign(16, samples.below(4) ? samples.element(fp32) : 0x7FC00000);
    p.a.assign(p.source_size(), samples.below(2) ? 0 : oracle::convert({4, 1}, source).bits);
    p.b.assign(p.source_size(), samples.below(2) ? 0 : oracle::convert({4, 1}, source).bits);
    const Bits infinity = oracle::convert({fp32, 0x7F800000}, source).bits;
    for (Elements* square : {&p.a, &p.b})
      (*square)[samples.below(square->size())] =
          samples.below(4) ? samples.element(source) : infinity * samples.below(2);
    check_fast_path(p);
  }
}

TEST_CASE("ame matmul: each width of vector gives the oracle's word for every three corners") {
  // One term of each sum is a * b, and the rest are zeros, so all the sums are alike.
  Samples samples(17);
  const Elements corners = float_corners(fp32);
  for (const Bits a : corners) {
    for (const Bits b : corners) {
      for (const Bits c : corners) {
        const unsigned tile = 4 << samples.below(4), k = samples.below(tile);
        const Type type = fp32 | float_roundings[samples.below(4)];
        std::vector<Element> row(tile, {fp32, 0}), column(tile, {fp32, 0});
        row[k].bits = a | samples.below(2) << 31;
        column[k].bits = b;
        const Bits seed = c | samples.below(2) << 31;
        Problem p{"mmulbtacc.2d", roomy(tile), type, fp32, fp32, Elements(tile * tile, seed)};
        for (unsigned i = 0; i < tile * tile; ++i) {
          p.a.push_back(row[i % tile].bits);
          p.b.push_back(column[i % tile].bits);
        }
        const Result sum = oracle::dot({type, seed}, row, column, false);
        INFO(p.name(), ": ", hex({seed, row[k].bits, b}));
        REQUIRE(on_unit(p, true) == text(Elements(tile * tile, sum.bits), sum.flags));
      }
    }
  }
}

TEST_CASE("ame matmul: bytes of either sign give the oracle's sums, however many share a unit") {
  Samples samples(18);
  const std::vector<std::string> forms = mnemonics({Kind::matmul});
  for (const unsigned tile : {4, 8, 16, 32}) {
    for (const unsigned unit_bits : {8, 16, 32}) {
      for (unsigned signs = 0; signs < 4; ++signs) {
        Problem p{forms[samples.below(6)], roomy(tile, unit_bits), int_of(32),
                  signs & 1 ? int_of(8) : uint_of(8), signs & 2 ? int_of(8) : uint_of(8)};
        p.draw(samples);
        INFO(p.name());
        REQUIRE(on_unit(p, true) == by_oracle(p));
      }
    }
  }
}

TEST_CASE("ame matmul: the fast paths agree at the largest tiles") {
  Samples samples(15);
  Problem floats{"mmulatacc.2d", roomy(128), fp32, fp32, fp32};
  floats.draw_near(samples, 0);
  check_fast_path(floats);
  Problem bytes{"mmulbtacc.2d", roomy(128), int_of(32), int_of(8), uint_of(8)};
  bytes.draw(samples);
  check_fast_path(bytes);
}

TEST_CASE("ame matmul: the host's floating-point environment is neither used nor changed") {
  Samples samples(16);
  Problem p{"mmulacc.2d", roomy(4), fp32, fp32, fp32};
  p.draw_near(samples, 0);
  const std::string expected = by_oracle(p);
  std::fesetround(FE_UPWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  std::feraiseexcept(FE_INVALID);
  const std::string got = on_unit(p, true);
  const int raised = std::fetestexcept(FE_ALL_EXCEPT), rounding = std::fegetround();
  std::fesetenv(FE_DFL_ENV);
  CHECK(got == expected);
  CHECK(raised == FE_INVALID);
  CHECK(rounding == FE_UPWARD);
}

TEST_SUITE_END();

TEST_CASE("ame matmul: integers saturate once, after the whole sum") {
  const Type byte = int_of(8) | saturating;
  const Problem p{"mmulacc.2d", roomy(2, 8),       byte,        byte, byte,
                  {0, 0, 0, 0}, {100, 0x9C, 0, 0}, {2, 0, 2, 0}};
  CHECK(on_unit(p, true) == "0 0 0 0, flags 0");
}

TEST_CASE("ame: an instruction reports what it touched") {
  Rig rig(Config{});
  rig.must("msettyp", {1, int_of(8)});
  rig.must("msettyp", {4, int_of(16)});
  rig.must("asettyp", {2, int_of(32)});
  rig.must("mmulacc.2d", {2, 1, 4});
  const ame::Work& work = rig.last.work;
  CHECK(work.macs == 16 * 16 * 64);
  CHECK(work.m_read == 0b110010);
  CHECK(work.m_written == 0);
  CHECK(work.acc_read == 0b100);
  CHECK(work.acc_written == 0b100);

  rig.must("mls.tst", {1, Rig::ram_base, 24});
  CHECK(work.x_read == 0b11 << 11);
  CHECK(work.m_written == 0b10);
  CHECK(work.segments == 64);
  CHECK(work.segment_bytes == 16);
  CHECK(work.stride == 24);
}

}  // namespace
}  // namespace tilesim::ame_test
