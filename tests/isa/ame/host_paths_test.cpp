// Elementwise operations, reductions and kept factors on the host's vector unit, against the
// general code.
#include <doctest/doctest.h>

#include <cfenv>

#include "isa/ame/semantics/host_product.hpp"
#include "isa/ame/semantics/lane_work.hpp"
#include "tests/isa/ame/rig.hpp"

namespace tilesim::ame_test {
namespace {

Type narrow_type(Samples& samples) {
  for (;;) {
    if (const Type type = samples.type(); bits_of(type) >= 8 && bits_of(type) <= 32) return type;
  }
}

/// Half the time the corners, and otherwise values that leave no flag but NX to hide behind.
Elements draw(Samples& samples, Type type, std::size_t count, bool is_wild) {
  if (is_wild) return samples.elements(type, count);
  if (is_float(type)) return samples.floats_near(type, 0, count);
  Elements small(count);
  for (Bits& element : small)
    element = Bits(samples.below(24) - (is_signed_integer(type) ? 12LL : 0)) & ones(bits_of(type));
  return small;
}

TEST_CASE("lanes: every instruction gives the general code's words and flags" *
          doctest::test_suite("fast paths")) {
  constexpr unsigned md = 0, ms1 = 8, ms2 = 16;
  Samples samples(23);
  std::fesetround(FE_UPWARD);  // The host's own mode must not matter.
  for (const std::string& mnemonic : mnemonics({Kind::elementwise, Kind::math, Kind::reduce})) {
    const ame::Instruction& row =
        *std::ranges::find(ame::instructions(), mnemonic, &ame::Instruction::mnemonic);
    for (unsigned round = 0; round < 150; ++round) {
      const Type d = narrow_type(samples);
      const Type a = round % 3 == 0 ? narrow_type(samples) : d,
                 b = round % 5 == 0 ? narrow_type(samples) : a;
      const Type scalar_type = narrow_type(samples);
      const std::uint64_t scalar =
          round % 4 == 0 ? samples.below(40) : draw(samples, scalar_type, 1, round % 2)[0];
      const unsigned tile = round % 25 == 0 ? 16 : 2U << samples.below(2),
                     to = round % 7 == 0 ? ms2 : md;
      const Samples before = Samples(samples.word());
      const auto run = [&](bool fast_paths) {
        Config config = roomy(tile);
        config.fast_paths = fast_paths;
        Rig rig(config);
        Samples values = before;
        const std::size_t count = rig.squares({d, a, b}) * rig.square();
        for (const auto& [m, type] : {std::pair{md, d}, {ms1, a}, {ms2, b}})
          rig.put(m, type, draw(values, type, count, round % 2));
        rig.write(Csr::amestype, scalar_type);
        const std::uint64_t first = row.form[1] == ame::Field::x ? scalar : ms1;
        const std::string ending = row.form[2] == ame::Field::m
                                       ? rig.run(mnemonic, {to, first, ms2})
                                       : rig.run(mnemonic, {to, first});
        const unsigned flags = rig.take_flags();
        return ending + hex(rig.get(to, to == md ? d : b, count)) + " with " + hex(flags);
      };
      INFO(mnemonic, " on types d, a, b ", hex({d, a, b}), " in round ", round);
      REQUIRE(run(true) == run(false));
    }
  }
  CHECK(std::fegetround() == FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

TEST_CASE("matmul: a factor that was prepared before is the register as it now is" *
          doctest::test_suite("fast paths")) {
  const std::vector<std::string> products = mnemonics({Kind::matmul});
  for (const auto& [source, sum] : {std::pair{fp32, fp32},
                                    {bf16, fp32},
                                    {fp16, fp32},
                                    {e4m3, fp32},
                                    {int_of(8), int_of(32) | saturating},
                                    {int_of(8), int_of(32)},
                                    {int_of(32), int_of(32)}}) {
    const auto run = [&](bool fast_paths) {
      Samples samples(25);
      Rig rig({.tile = 4, .fast_paths = fast_paths});
      rig.must("asettyp", {0, sum});
      for (const unsigned m : {1, 2, 3}) rig.must("msettyp", {m, source});
      rig.poke(0, bits_of(source), draw(samples, source, 384, false));
      for (unsigned step = 0; step < 2000; ++step) {
        const unsigned m = 1 + samples.below(3), other = 1 + samples.below(3);
        switch (samples.below(12)) {
          case 0: rig.must("mls.rm", {m, Rig::ram_base + 16 * samples.below(32)}); break;
          case 1: rig.must("mls.cm", {m, Rig::ram_base + 16 * samples.below(32)}); break;
          case 2: rig.must("mabs.ew", {m, other}); break;
          case 3: *rig.unit.context().m.at(m) ^= 1; break;
          default: rig.must(products[samples.below(products.size())], {0, m, other});
        }
      }
      return hex(rig.get_accumulator(0));
    };
    CHECK(run(true) == run(false));
  }
}

TEST_CASE("reductions: lines of zeros give the general code's words and flags" *
          doctest::test_suite("fast paths")) {
  Samples samples(26);
  for (const char* mnemonic :
       {"mreduceadd.col", "mprefixadd.col", "mprefixmax.col", "mreducemin.col"}) {
    for (unsigned round = 0; round < 200; ++round) {
      const Type type = narrow_type(samples);
      Elements values = samples.elements(type, 64 * 32 / bits_of(type));
      const std::uint64_t kept = samples.word() & samples.word();
      for (std::size_t i = 0; i < values.size(); ++i) values[i] *= kept >> (i / 8 % 8) & 1;
      const auto run = [&](bool fast_paths) {
        Rig rig({.tile = 8, .fast_paths = fast_paths});
        rig.put(0, type, values);
        rig.must(mnemonic, {0, 0});
        const unsigned flags = rig.take_flags();
        return hex(rig.get(0, type, values.size())) + " with " + hex(flags);
      };
      INFO(mnemonic, " in round ", round);
      REQUIRE(run(true) == run(false));
    }
  }
}

TEST_CASE("matmul: rows that are all alike, or all but for one element" *
          doctest::test_suite("fast paths")) {
  Samples samples(27);
  for (const auto& [source, sum] : {std::pair{fp32, fp32}, {bf16, fp32}, {int_of(8), int_of(32)}}) {
    for (unsigned round = 0; round < 24; ++round) {
      const unsigned tile = round % 4 == 0 ? 32 : 16, square = tile * tile;
      const std::size_t count = square * 32 / bits_of(source);
      const bool is_wild = round % 2 == 1;
      Elements a = draw(samples, source, count, is_wild), c = draw(samples, sum, square, is_wild);
      const Elements b = draw(samples, source, count, round % 8 == 1);
      for (Elements* rows : {&a, &c}) {
        for (std::size_t i = 0; i < rows->size(); ++i)
          (*rows)[i] = (*rows)[i - i % square + i % tile];
      }
      if (round % 3 == 1) a[samples.below(count)] ^= 8;
      if (round % 3 == 2) c[samples.below(square)] ^= 1 << 22;
      const auto run = [&, source = source, sum = sum](bool fast_paths) {
        Rig rig({.tile = tile, .fast_paths = fast_paths});
        rig.put_accumulator(0, sum, c);
        rig.put(1, source, a);
        rig.put(2, source, b);
        rig.must("mmulbtacc.2d", {0, 1, 2});
        const unsigned flags = rig.take_flags();
        return hex(rig.get_accumulator(0)) + " with " + hex(flags);
      };
      REQUIRE(run(true) == run(false));
    }
  }
  std::vector<std::uint8_t> words(4 * 16 * 16);
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = i % 64;
  CHECK(ame::semantics::has_one_row({words.data(), words.data(), words.data(), 16, 1}));
}

TEST_CASE("matmul: sums that come near a limit still saturate" *
          doctest::test_suite("fast paths")) {
  constexpr std::int64_t products =
      16 * 128 * 128;  // Four squares of four terms, each -128 * -128.
  for (const std::int64_t room : {products - 1, products, 4 * products, 4 * products + 1}) {
    Rig rig({.tile = 4});
    rig.put_accumulator(0, int_of(32) | saturating, Elements(16, INT32_MAX - room));
    rig.put(1, int_of(8), Elements(64, 0x80));
    rig.must("mmulacc.2d", {0, 1, 1});
    CHECK(rig.take_flags() == (room < products ? sat : 0));
    CHECK(hex(rig.get_accumulator(0)) ==
          hex(Elements(16, INT32_MAX - std::max<std::int64_t>(room - products, 0))));
  }
}

TEST_CASE("lanes: ordinary values stay on the host's vector unit" *
          doctest::test_suite("fast paths")) {
  using namespace ame::semantics;
  constexpr std::size_t count = 1024;
  Samples samples(24);
  ame::Accrued accrued;
  ame::AlignedBytes scratch;
  std::vector<std::uint8_t> bytes(8 * count);
  const auto work_on = [&](const LaneOperation& operation, Type type) {
    const std::size_t size = count * bits_of(type) / 8;
    const ame::Operand a{*ame::Datatype::from(type), {bytes.data(), size}},
        d{a.type, {bytes.data() + size, size}};
    const Elements values = draw(samples, type, count, false);
    for (std::size_t i = 0; i < count; ++i) a.set(i, values[i]);
    return LaneWork{operation, {a}, {a}, d, accrued};
  };
  for (const Type type : {fp32, bf16 | rdn, fp32 | rno, int_of(8) | saturating}) {
    for (const LaneOperation* operation :
         {&lanes::add, &lanes::mul, &lanes::max, &lanes::convert}) {
      CHECK(compute_in_doubles(work_on(*operation, type), scratch) == 0);
    }
  }
  CHECK(compute_in_doubles(work_on(lanes::function<ame::functions::exp2>, fp32), scratch).value() <
        count / 4);
  CHECK(compute_in_integers(work_on(lanes::absdiff, int_of(8))));
  CHECK(compute_in_integers(work_on(lanes::sra, int_of(16))));
  CHECK_FALSE(compute_in_integers(work_on(lanes::add, int_of(16) | saturating)));
}

}  // namespace
}  // namespace tilesim::ame_test
