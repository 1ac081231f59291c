// Every instruction that computes or rearranges elements, on seeded datatypes and register shapes.
#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "tests/isa/ame/oracle.hpp"
#include "tests/isa/ame/rig.hpp"

namespace tilesim::ame_test {
namespace {

constexpr unsigned md = 0, ms1 = 8, ms2 = 16;

bool among(std::string_view stem, std::initializer_list<std::string_view> stems) {
  return std::ranges::count(stems, stem) > 0;
}

/// One instruction's operands, drawn and loaded, and what it should make of them.
struct Trial {
  Trial(const std::string& mnemonic, Samples& samples, unsigned tile)
      : mnemonic(mnemonic),
        stem(mnemonic.substr(0, mnemonic.find('.'))),
        has_scalar(mnemonic.ends_with(".x")),
        tile(tile),
        xlen(32 << samples.below(2)),
        rig(roomy(tile, 4 << samples.below(6)), xlen),
        x(samples.word() >> (64 - xlen)) {
    do {
      d_type = samples.type();
      a_type = samples.below(2) ? d_type : samples.type();
      b_type = samples.below(2) ? d_type : samples.type();
    } while (!rig.fits({d_type, a_type, b_type}));
  }

  void load(Samples& samples) {
    const std::size_t count = rig.squares({d_type, a_type, b_type}) * rig.square();
    rig.put(md, d_type, d = samples.elements(d_type, count));
    rig.put(ms1, a_type, a = samples.elements(a_type, count));
    rig.put(ms2, b_type, b = samples.elements(b_type, count));
  }

  /// Notes the flags of one step.
  Bits step(const Result& result) {
    flags |= result.flags;
    return result.bits;
  }

  /// Runs the instruction, and returns whether it was `supported`.
  bool run(bool supported, std::initializer_list<std::uint64_t> operands) {
    INFO(mnemonic, " on types d, a, b ", hex({d_type, a_type, b_type}));
    if (supported) rig.must(mnemonic, operands);
    if (!supported) REQUIRE(rig.refusal(mnemonic, operands) == "UN");
    return supported;
  }

  void expect(unsigned m, Type type, const Elements& elements) {
    INFO(mnemonic, " on types d, a, b ", hex({d_type, a_type, b_type}), ", x ", hex(x));
    REQUIRE(hex(rig.get(m, type, elements.size())) == hex(elements));
    REQUIRE(rig.take_flags() == flags);
  }

  std::string mnemonic, stem;
  bool has_scalar;
  unsigned tile, xlen;
  Rig rig;
  std::uint64_t x;
  Type d_type = 0, a_type = 0, b_type = 0;
  Elements d, a, b;
  unsigned flags = 0;
};

/// Tries each instruction of those kinds until `attempt` has met enough tuples that it supports.
void try_each(std::initializer_list<Kind> kinds, unsigned tile, bool (*attempt)(Trial&, Samples&)) {
  Samples samples(6);
  for (const std::string& mnemonic : mnemonics(kinds)) {
    int supported = 0;
    for (int round = 0; round < 2000 && supported < 60; ++round) {
      Trial trial(mnemonic, samples, tile);
      supported += attempt(trial, samples);
    }
    CHECK_MESSAGE(supported == 60, mnemonic);
  }
}

// Elementwise

bool is_shift(std::string_view stem) { return among(stem, {"msll", "msrl", "msra"}); }
bool is_scaling(std::string_view stem) { return stem.find("dexp") != std::string_view::npos; }
bool is_biased_log(std::string_view stem) { return among(stem, {"mlog2sub", "msublog2"}); }
bool is_transcendental(std::string_view stem) {
  return among(stem, {"mexp2", "mlog2", "msin", "mcos", "mtanh"});
}
bool is_of_one_float(std::string_view stem) {
  return is_transcendental(stem) || stem.starts_with("mfrint") ||
         among(stem, {"mrec", "msqrt", "mrsqrt"});
}

/// The rules on each instruction's page.
bool supports(std::string_view stem, Type d, Type a, Type b) {
  if (among(stem, {"mand", "mandnot", "mor", "mornot", "mxor"}))
    return d == a && d == b && !is_float(d);
  if (among(stem, {"mmax", "mmin"})) return d == a && d == b;
  if (among(stem, {"mcmpge", "mcmplt"})) return !is_float(d);
  if (among(stem, {"mcmovge", "mcmovlt", "mselge", "msellt"})) return d == b;
  if (is_shift(stem))
    return !is_float(d) && !is_float(a) && !is_float(b) && (stem != "msra" || is_signed_integer(a));
  if (is_scaling(stem)) return !is_float(b);
  return !(is_of_one_float(stem) || is_biased_log(stem)) || (is_float(d) && is_float(a));
}

bool attempt_packing(Trial& t, Samples& samples) {
  const bool packs = t.stem == "mpack";
  const unsigned slots = t.rig.squares({packs ? t.d_type : t.b_type});
  const unsigned other_slots = t.rig.squares({packs ? t.b_type : t.d_type});
  t.load(samples);
  if (!t.run(slots > 1 && other_slots == 1, {md, t.x, ms2})) return false;
  const std::size_t slot = t.x % slots * t.rig.square();
  for (std::size_t i = 0; i < t.rig.square(); ++i)
    t.d[packs ? slot + i : i] =
        t.step(oracle::convert({t.b_type, t.b[packs ? i : slot + i]}, t.d_type));
  t.expect(md, t.d_type, t.d);
  return true;
}

bool attempt_unary(Trial& t, Samples& samples) {
  t.b_type = t.a_type;
  t.load(samples);
  if (is_transcendental(t.stem) && is_float(t.a_type))
    t.rig.put(ms1, t.a_type, t.a = samples.floats_near(t.a_type, 2, t.a.size()));
  if (!t.run(supports(t.stem, t.d_type, t.a_type, t.a_type), {md, ms1})) return false;
  const Elements got = t.rig.get(md, t.d_type, t.d.size());
  for (std::size_t i = 0; i < t.d.size(); ++i) {
    const Element a{t.a_type, t.a[i]};
    if (is_transcendental(t.stem)) {
      const auto [smaller, larger] = oracle::bounds(t.stem, a, t.d_type);
      t.d[i] = t.step(got[i] == smaller.bits ? smaller : larger);
    } else {
      t.d[i] = t.step(oracle::formula(t.stem)({a, a, {t.d_type, 0}}));
    }
  }
  t.expect(md, t.d_type, t.d);
  return true;
}

/// Puts the scalar of a `.ew.x` form in the place of the source that it stands for.
void substitute_scalar(Trial& t, Samples& samples) {
  const bool is_control = is_shift(t.stem) || is_scaling(t.stem);
  if (is_control) {
    if (samples.below(2)) t.x %= 40;
    t.a_type = int_of(128);
    std::ranges::fill(t.a, t.x);
  } else {
    const Type scalar_type = samples.below(2) ? t.b_type : samples.type();
    t.rig.write(Csr::amestype, scalar_type);
    t.x = (samples.element(scalar_type) | (t.x & ~ones(bits_of(scalar_type)))) & ones(t.xlen);
    std::ranges::fill(t.a, t.step(oracle::convert({scalar_type, t.x}, t.b_type)));
  }
  if (is_control || is_biased_log(t.stem)) {
    std::swap(t.a, t.b);
    std::swap(t.a_type, t.b_type);
  }
}

bool attempt_elementwise(Trial& t, Samples& samples) {
  if (among(t.stem, {"mpack", "munpack"})) return attempt_packing(t, samples);
  if (is_of_one_float(t.stem) || among(t.stem, {"mabs", "mconv"})) return attempt_unary(t, samples);
  // The oracle's logarithm is correctly rounded, which in FP64 the unit's need not be.
  if (is_biased_log(t.stem) && is_float(t.d_type) && bits_of(t.d_type) == 64) return false;
  if (t.has_scalar) t.a_type = t.b_type;
  t.load(samples);
  if (t.has_scalar) substitute_scalar(t, samples);
  if (!t.run(supports(t.stem, t.d_type, t.a_type, t.b_type), {md, t.has_scalar ? t.x : ms1, ms2}))
    return false;
  for (std::size_t i = 0; i < t.d.size(); ++i)
    t.d[i] = t.step(
        oracle::formula(t.stem)({{t.a_type, t.a[i]}, {t.b_type, t.b[i]}, {t.d_type, t.d[i]}}));
  t.expect(md, t.d_type, t.d);
  return true;
}

TEST_CASE("ame: each elementwise instruction follows its formula and its rule for datatypes") {
  try_each({Kind::elementwise, Kind::math}, 2, attempt_elementwise);
}

TEST_CASE("ame: a selection by an integer mask copies bit for bit, in place too" *
          doctest::test_suite("fast paths")) {
  Samples samples(20);
  for (const std::string stem : {"mselge", "msellt", "mcmovge", "mcmovlt"}) {
    for (int round = 0; round < 100; ++round) {
      Trial t(stem + ".ew", samples, 2 << samples.below(4));
      t.d_type = t.b_type;
      t.a_type = round % 8 ? int_of(bits_of(t.b_type)) : uint_of(bits_of(t.b_type));
      t.load(samples);
      const unsigned to = round % 2 ? md : ms2;
      Elements d = to == md ? t.d : t.b;
      t.run(true, {to, ms1, ms2});
      for (std::size_t i = 0; i < d.size(); ++i)
        d[i] = t.step(
            oracle::formula(stem)({{t.a_type, t.a[i]}, {t.b_type, t.b[i]}, {t.d_type, d[i]}}));
      t.expect(to, t.d_type, d);
    }
  }
}

// Reductions, prefixes and scatters

Bits combine(Trial& t, Bits so_far, Element next) {
  const char* stem = t.stem.ends_with("add") ? "madd" : t.stem.ends_with("max") ? "mmax" : "mmin";
  return t.step(oracle::formula(stem)({{t.d_type, so_far}, next, {t.d_type, 0}}));
}

bool attempt_scatter(Trial& t, Samples& samples) {
  t.load(samples);
  if (!t.run(t.d.size() == t.rig.square() && !is_float(t.b_type), {md, ms1, ms2})) return false;
  const unsigned n = t.tile;
  for (unsigned from = 0; from < n * n; ++from) {
    const unsigned i = from / n, j = from % n, index = t.b[from] % n;
    Bits& target = t.d[t.stem.starts_with("mrow") ? index * n + j : i * n + index];
    target = combine(t, target, {t.a_type, t.a[from]});
  }
  t.expect(md, t.d_type, t.d);
  return true;
}

bool attempt_fold(Trial& t, Samples& samples) {
  if (t.mnemonic.ends_with(".ew")) return attempt_scatter(t, samples);
  t.b_type = t.a_type;
  t.load(samples);
  t.run(true, {md, ms1});
  const unsigned n = t.tile;
  const bool along_row = t.mnemonic.ends_with(".row");
  for (std::size_t place = 0; place < t.d.size(); ++place) {
    const std::size_t square = place - place % (n * n), i = place / n % n, j = place % n;
    const std::size_t last = t.stem.starts_with("mreduce") ? n - 1 : along_row ? j : i;
    for (std::size_t k = 0; k <= last; ++k) {
      const Bits source = t.a[square + (along_row ? i * n + k : k * n + j)];
      const Bits leaf = t.step(oracle::convert({t.a_type, source}, t.d_type));
      t.d[place] = k == 0 ? leaf : combine(t, t.d[place], {t.d_type, leaf});
    }
  }
  t.expect(md, t.d_type, t.d);
  return true;
}

TEST_CASE("ame: each reduction, prefix and scatter folds in ascending order") {
  try_each({Kind::reduce}, 4, attempt_fold);
}

// Permutations

/// The specification's formulas for the column forms. The row forms are their transposes.
struct Lines {
  Bits& operator()(Elements& square, std::int64_t i, std::int64_t j) const {
    return square[transposed ? j * n + i : i * n + j];
  }

  std::int64_t n;
  bool transposed;
};

bool attempt_zip(Trial& t, Samples& samples, Lines at) {
  t.d_type = t.a_type;
  t.load(samples);
  if (!t.run(t.a.size() == t.rig.square() && t.a_type == t.b_type, {ms1, ms2})) return false;
  Elements first = t.a, second = t.b;
  const std::int64_t half = at.n / 2;
  for (std::int64_t i = 0; i < at.n; ++i) {
    for (std::int64_t j = 0; j < half; ++j) {
      if (t.stem.ends_with("unzip")) {
        at(first, i, j) = at(t.a, i, 2 * j);
        at(first, i, half + j) = at(t.b, i, 2 * j);
        at(second, i, j) = at(t.a, i, 2 * j + 1);
        at(second, i, half + j) = at(t.b, i, 2 * j + 1);
      } else {
        at(first, i, 2 * j) = at(t.a, i, j);
        at(first, i, 2 * j + 1) = at(t.b, i, j);
        at(second, i, 2 * j) = at(t.a, i, half + j);
        at(second, i, 2 * j + 1) = at(t.b, i, half + j);
      }
    }
  }
  t.expect(ms1, t.a_type, first);
  t.expect(ms2, t.b_type, second);
  return true;
}

bool attempt_permutation(Trial& t, Samples& samples) {
  const Lines at{t.tile, t.stem.starts_with("mrow")};
  if (t.stem.ends_with("zip")) return attempt_zip(t, samples, at);
  if (t.has_scalar) t.a_type = t.b_type;
  t.load(samples);
  const bool shifts = t.stem.ends_with("shift");
  const std::int32_t c = shifts ? samples.below(2 * at.n + 3) - at.n - 1 : samples.below(at.n);
  t.x = (t.x & ~std::uint64_t{0xFFFFFFFF}) | static_cast<std::uint32_t>(c);
  const bool supported =
      t.d.size() == t.rig.square() && t.d_type == t.a_type && (t.has_scalar || !is_float(t.b_type));
  if (!t.run(supported, {md, t.has_scalar ? t.x : ms1, ms2})) return false;
  for (std::int64_t i = 0; i < at.n; ++i) {
    for (std::int64_t j = 0; j < at.n; ++j) {
      if (t.stem.ends_with("gather")) at(t.d, i, j) = at(t.a, i, at(t.b, i, j) % at.n);
      if (t.stem.ends_with("bcast")) at(t.d, i, j) = at(t.b, i, c);
      if (shifts) at(t.d, i, j) = j + c >= 0 && j + c < at.n ? at(t.b, i, j + c) : 0;
    }
  }
  t.expect(md, t.d_type, t.d);
  return true;
}

TEST_CASE("ame: each permutation copies bit for bit") {
  try_each({Kind::permute}, 4, attempt_permutation);
}

TEST_CASE("ame: sources are read before an overlapping destination is written") {
  Rig rig(roomy(2));
  rig.put(0, uint_of(32), {0, 0, 0, 0});
  rig.put(1, uint_of(16), {1, 2, 3, 4, 5, 6, 7, 8});
  rig.must("mconv.ew", {0, 1});
  CHECK(hex(rig.get(0, uint_of(32), 8)) == "1 2 3 4 5 6 7 8");

  rig.put(0, uint_of(32), {1, 0, 1, 0});
  rig.must("mcolgather.ew", {0, 0, 0});
  CHECK(hex(rig.get(0, uint_of(32), 4)) == "0 1 0 1");

  rig.put(0, uint_of(32), {1, 2, 3, 4});
  rig.must("mcolscatadd.ew", {0, 0, 0});
  CHECK(hex(rig.get(0, uint_of(32), 4)) == "3 3 7 7");
  rig.must("mrowshift.ew.x", {0, ~0ULL, 0});
  CHECK(hex(rig.get(0, uint_of(32), 4)) == "0 0 3 3");
}

TEST_CASE("ame: a negative scalar exponent is zero-extended, and so is huge") {
  Rig rig(roomy(2));
  rig.put(0, fp32, Elements(4, 0x3F800000));
  rig.must("mldexp.ew.x", {0, ~0ULL, 0});
  CHECK(hex(rig.get(0, fp32, 1)) == "7f800000");
  CHECK(rig.take_flags() == (of | nx));
}

}  // namespace
}  // namespace tilesim::ame_test
