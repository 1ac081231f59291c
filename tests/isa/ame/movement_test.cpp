// Loads, stores and moves.
#include <doctest/doctest.h>

#include <map>

#include "tests/isa/ame/oracle.hpp"
#include "tests/isa/ame/rig.hpp"

namespace tilesim::ame_test {
namespace {

constexpr std::uint64_t ram_base = Rig::ram_base;

/// Where the specification puts each element of a transfer.
struct Layout {
  /// In bits from the base address.
  [[nodiscard]] std::int64_t offset(std::int64_t index) const {
    const std::int64_t square = index / (n * n), i = index / n % n, j = index % n;
    if (form == "cm") return ((square * n + j) * n + i) * bits;
    if (form == "st") return i * stride * 8 + (square * n + j) * bits;
    if (form == "tst") return (square * n + j) * stride * 8 + i * bits;
    return index * bits;
  }

  [[nodiscard]] std::int64_t segment(std::int64_t index) const {
    return form == "st" ? index / n % n : form == "tst" ? index / (n * n) * n + index % n : 0;
  }

  std::string form;
  std::int64_t n, bits, stride;
};

bool bit_at(const std::vector<std::uint8_t>& bytes, std::size_t bit) {
  return bytes.at(bit / 8) >> bit % 8 & 1;
}

void check_transfer(const std::string& mnemonic, const Config& config, Type type,
                    Samples& samples) {
  Rig rig(config, 32 << samples.below(2));
  const bool is_whole = mnemonic.ends_with("1r");
  const Type seen_as = is_whole ? uint_of(config.unit_bits) : type;
  const std::int64_t bits = bits_of(seen_as), count = rig.squares({seen_as}) * rig.square();
  const Elements held = samples.elements(seen_as, count);
  rig.put(8, type, {});
  rig.poke(0, bits, held);
  for (unsigned r = 0; r < count * bits / 8 / config.register_bytes(); ++r)
    rig.must("mls.1r", {8 + r, ram_base + r * config.register_bytes()});

  // Strides run backwards too, and may be odd or make segments overlap.
  const std::int64_t reach = config.tile * 16 + 5;
  const std::int64_t stride = samples.below(4) ? samples.below(2 * reach) - reach : 0;
  const std::int64_t middle = (reach * count / config.tile / 16 + 1) * 16;
  const std::int64_t base = middle + (bits + 7) / 8 * samples.below(3);
  rig.ram.resize(2 * middle + count * bits / 8 + 64);
  for (std::uint8_t& byte : rig.ram) byte = samples.word();
  std::vector<std::uint8_t> memory = rig.ram;
  rig.must(mnemonic, {8, ram_base + base, static_cast<std::uint64_t>(stride)});

  const Layout layout{mnemonic.substr(4), config.tile, bits, stride};
  std::multimap<std::int64_t, std::int64_t> by_segment;
  for (std::int64_t index = 0; index < count; ++index)
    by_segment.emplace(layout.segment(index), index);
  const bool loads = mnemonic.starts_with("mls");
  Elements expected = loads ? Elements(count) : held;
  for (const auto& [segment, index] : by_segment) {
    for (std::int64_t k = 0; k < bits; ++k) {
      const std::size_t bit = base * 8 + layout.offset(index) + k;
      if (loads) expected[index] |= Bits{bit_at(memory, bit)} << k;
      if (bit_at(memory, bit) != (expected[index] >> k & 1)) memory[bit / 8] ^= 1 << bit % 8;
    }
  }
  INFO(mnemonic, " of ", hex(type), ", N ", config.tile, ", U ", config.unit_bits);
  REQUIRE((rig.ram == memory));
  REQUIRE((rig.get(8, seen_as, count) == expected));
}

TEST_CASE("ame: each load and store has its layout, for packed, unit and wide datatypes" *
          doctest::test_suite("fast paths")) {
  Samples samples(7);
  for (const std::string& mnemonic : mnemonics({Kind::load, Kind::store}))
    for (const unsigned tile : {2, 4, 8, 16})
      for (unsigned unit_bits = 4; unit_bits <= 128; unit_bits *= 2)
        for (unsigned bits = 4; bits <= std::min(128U, 8 * unit_bits); bits *= 2)
          check_transfer(mnemonic, roomy(tile, unit_bits), int_of(bits), samples);
}

TEST_CASE("ame: transfers of squares that take several of the host's blocks" *
          doctest::test_suite("fast paths")) {
  Samples samples(19);
  for (const std::string& mnemonic : mnemonics({Kind::load, Kind::store}))
    for (const unsigned bits : {8, 16, 32})
      check_transfer(mnemonic, roomy(32), int_of(bits), samples);
}

TEST_CASE("ame: a transfer that faults moves nothing") {
  Samples samples(8);
  for (const std::string& mnemonic : mnemonics({Kind::load, Kind::store})) {
    INFO(mnemonic);
    const std::string side = mnemonic.starts_with("mls") ? "load" : "store";
    Rig rig(roomy(4));
    rig.put(1, fp32, samples.elements(fp32, 16));
    for (std::uint8_t& byte : rig.ram) byte = samples.word();
    const std::uint64_t end = ram_base + rig.ram.size();

    CHECK(rig.refusal(mnemonic, {1, end - 60, 16}) == side + " fault");
    CHECK(rig.last.trap->value == end);
    CHECK(rig.refusal(mnemonic, {1, ram_base - 4, 16}) == side + " fault");
    CHECK(rig.last.trap->value == ram_base - 4);
    CHECK(rig.refusal(mnemonic, {1, ram_base + 2, 16}) == side + " misaligned");
    CHECK(rig.last.trap->value == ram_base + 2);
    CHECK(rig.refusal(mnemonic, {1, 2, 16}) == side + " misaligned");
    if (mnemonic.ends_with("st")) {
      CHECK(rig.refusal(mnemonic, {1, ram_base + 32, -16ULL}) == side + " fault");
      CHECK(rig.last.trap->value == ram_base - 16);
    }
    CHECK(rig.run(mnemonic, {1, end - 64, 16}) == "ok");

    if (mnemonic.ends_with("1r"))
      CHECK(rig.run(mnemonic, {2, ram_base}) == "ok");
    else
      CHECK(rig.refusal(mnemonic, {2, 2, 16}) == "UN");
  }
}

TEST_CASE("ame: a unit narrower than any datatype groups all of them") {
  Rig rig(roomy(4, 1));
  const Elements square = Samples(9).elements(int_of(8), 16);
  rig.must("msettyp", {8, int_of(8)});
  rig.poke(0, 8, square);
  rig.must("mls.rm", {8, ram_base});
  CHECK(rig.last.work.m_written == 0xFF00);
  CHECK(hex(rig.get(8, int_of(8), 16)) == hex(square));
  CHECK(rig.refusal("msettyp", {0, int_of(64)}) == "illegal");
}

/// A register group that holds random elements, in a unit where that many squares fill it.
struct Filled {
  Filled(Type type, Samples& samples) : type(type), samples(samples) {
    rig.put(8, type, held = fresh());
  }

  [[nodiscard]] Elements fresh() const { return samples.elements(type, squares * rig.square()); }
  void expect(const Elements& elements) {
    REQUIRE(hex(rig.get(8, type, held.size())) == hex(elements));
  }

  Type type;
  Samples& samples;
  Rig rig{roomy(4)};
  unsigned squares = rig.squares({type});
  Elements held;
};

/// The same type in another rounding mode.
Type rerounded(Type type) { return type ^ (is_float(type) ? rtz : integer_rne); }

void check_positions(Filled& f, const std::string& mnemonic) {
  if (is_float(f.type)) {
    CHECK(f.rig.refusal(mnemonic, {8}) == "UN");
    return;
  }
  f.rig.must(mnemonic, {8});
  for (std::size_t i = 0; i < f.held.size(); ++i)
    f.held[i] = mnemonic == "mcolid.ew" ? i % 4 : i / 4 % 4;
  f.expect(f.held);
}

void check_broadcast(Filled& f, const std::string& mnemonic) {
  const Element scalar{f.samples.type(), f.samples.word()};
  const Result converted = oracle::convert(scalar, f.type);
  const std::uint64_t x = scalar.bits;
  CHECK(f.rig.refusal(mnemonic, {8, x, 0}) == "UN");
  f.rig.must(mnemonic, {8, x, scalar.type | 0xFFULL << 32});
  f.expect(Elements(f.held.size(), converted.bits));
  CHECK(f.rig.take_flags() == converted.flags);
}

void check_copy(Filled& f, const std::string& mnemonic) {
  f.rig.put(16, rerounded(f.type), {});
  CHECK(f.rig.refusal(mnemonic, {8, 16}) == "UN");
  const Elements source = f.fresh();
  f.rig.put(16, f.type, source);
  f.rig.must(mnemonic, {8, 16});
  f.expect(source);
}

void check_accumulator_copy(Filled& f, const std::string& mnemonic) {
  const bool to_accumulator = mnemonic == "mmov.a.m";
  const std::uint64_t to = to_accumulator ? 1 : 8, from = to_accumulator ? 8 : 1;
  f.rig.must("asettyp", {1, rerounded(f.type)});
  CHECK(f.rig.refusal(mnemonic, {to, from}) == "UN");

  // Each square of a packed register has an accumulator to itself.
  const Elements other = f.fresh();
  const auto square = [](const Elements& all, unsigned s) {
    return Elements(all.begin() + 16 * s, all.begin() + 16 * (s + 1));
  };
  for (unsigned s = 0; s < f.squares; ++s) f.rig.put_accumulator(1 + s, f.type, square(other, s));
  f.rig.must(mnemonic, {to, from});
  const Elements& moved = to_accumulator ? f.held : other;
  f.expect(moved);
  for (unsigned s = 0; s < f.squares; ++s)
    CHECK(hex(f.rig.get_accumulator(1 + s)) == hex(square(moved, s)));
}

void check_clear(Filled& f, const std::string& mnemonic) {
  const bool of_accumulator = mnemonic.ends_with("acc");
  const Elements first(f.held.begin(), f.held.begin() + 16);
  f.rig.put_accumulator(2, f.type, first);
  f.rig.put_accumulator(3, f.type, first);
  f.rig.must(mnemonic, {of_accumulator ? 2U : 8U});
  f.expect(of_accumulator ? f.held : Elements(f.held.size()));
  CHECK(hex(f.rig.get_accumulator(2)) == hex(of_accumulator ? Elements(16) : first));
  CHECK(hex(f.rig.get_accumulator(3)) == hex(first));
}

void check_debug_move(Filled& f, const std::string& mnemonic) {
  const unsigned bits = std::stoi(mnemonic.substr(5)), count = 16 * 32 / bits;
  const std::uint64_t position = f.samples.word(), value = f.samples.word();
  Elements image = f.rig.get(8, uint_of(bits), count);
  if (mnemonic.ends_with(".m.x")) {
    f.rig.must(mnemonic, {8, value, position});
    image[position % count] = value & ones(bits);
    f.rig.must(mnemonic, {31, value, position});  // It needs no datatype.
  } else {
    CHECK(hex(f.rig.must(mnemonic, {8, position})) == hex(image[position % count]));
  }
  CHECK(hex(f.rig.get(8, uint_of(bits), count)) == hex(image));
}

TEST_CASE("ame: each move, on every datatype") {
  const std::map<std::string, void (*)(Filled&, const std::string&)> checks{
      {"mcolid.ew", check_positions},       {"mrowid.ew", check_positions},
      {"mbcast.m.x", check_broadcast},      {"mmov.m.m", check_copy},
      {"mmov.a.m", check_accumulator_copy}, {"mmov.m.a", check_accumulator_copy},
      {"mzero.2d.acc", check_clear},        {"mzero.2d.m", check_clear}};
  Samples samples(10);
  for (const std::string& mnemonic : mnemonics({Kind::move})) {
    for (const Type type : standard_types()) {
      INFO(mnemonic, " on ", hex(type));
      Filled filled(type, samples);
      (mnemonic.starts_with("mmove") ? check_debug_move : checks.at(mnemonic))(filled, mnemonic);
    }
  }
}

TEST_CASE("ame: moves that a unit's shape rules out") {
  Rig rv32(roomy(4), 32);
  CHECK(rv32.refusal("mmove64.m.x") == "illegal");
  CHECK(rv32.refusal("mmove64.x.m") == "illegal");
  CHECK(rv32.run("mmove32.x.m") == "ok");

  Rig short_rows(roomy(2, 8));
  CHECK(short_rows.refusal("mmove32.m.x") == "illegal");
  CHECK(short_rows.run("mmove16.m.x") == "ok");

  Rig rig(Config{});
  for (const unsigned bits : {4, 8}) {
    rig.must("msettyp", {bits, int_of(bits)});
    rig.must("asettyp", {bits / 4, int_of(bits)});
  }
  CHECK(rig.refusal("mmov.a.m", {1, 4}) == "UN");
  CHECK(rig.refusal("mmov.m.a", {4, 1}) == "UN");
  CHECK(rig.refusal("mmov.a.m", {2, 8}) == "illegal");
  CHECK(rig.refusal("mmov.m.a", {8, 2}) == "illegal");

  CHECK(rig.refusal("mcolid.ew", {4}) == "UN");
  rig.must("msettyp", {4, uint_of(4)});
  CHECK(rig.run("mcolid.ew", {4}) == "ok");
}

}  // namespace
}  // namespace tilesim::ame_test
