#include <bit>
#include <cmath>
#include <random>

#include "sim/ame/operators/probes.hpp"
#include "sim/ame/operators/rules.hpp"

namespace tilesim::operators {
namespace {

using Object = Placement::Object;

constexpr std::uint32_t sign = 0x8000'0000, signalling_nan = 0x7f81'0000, quiet_nan = 0xffc1'0000;

std::uint32_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

/// An input's word, from that of an int32 or a float. bfloat16 drops the low half.
std::uint32_t narrow(const Family& family, std::uint32_t word) {
  const unsigned dropped = 32 - 8 * family.input_bytes();
  return family.is_float() ? word >> dropped : word << dropped >> dropped;
}

template <class Draw>
Words drawn(std::uint64_t count, const Draw& draw) {
  Words words(count);
  for (std::uint32_t& word : words) word = draw();
  return words;
}

/// A dot product of floats. Except in the seed, each is a bfloat16 too.
struct Sum {
  Trap rule;
  const char* what;
  std::uint32_t seed;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> terms;
  bool accumulate = true;
};

std::vector<Sum> telling_sums() {
  const std::uint32_t one = bits(1), infinity = bits(INFINITY), huge = bits(0x1p127F);
  const std::uint32_t least = bits(0x1p-133F);
  return {
      {rule::fold, "a product that overflows unless it is fused", sign | huge, {{huge, bits(2)}}},
      {rule::fold, "a product that underflows unless it is fused", 1, {{least, bits(0x1p-17F)}}},
      {rule::fold, "ties", one, {{one, bits(0x1p-24F)}, {one, bits(0x1.8p-23F)}}},
      {rule::fold,
       "terms whose order matters",
       one,
       {{bits(0x1p25F), one}, {bits(-0x1p25F), one}, {bits(3), one}, {bits(0x1p-23F), one}}},
      {rule::fold, "a subnormal sum", 0, {{least, bits(3)}}},
      {rule::fold, "an overflow that stays", 0, {{huge, bits(4)}, {huge, bits(-4)}}},
      {rule::fold, "an infinite a", one, {{infinity, one}}},
      {rule::fold, "an infinite b", one, {{one, infinity}}},
      {rule::fold, "infinity times zero", one, {{infinity, 0}}},
      {rule::fold, "a quiet NaN", one, {{quiet_nan, one}}},
      {rule::fold, "a signalling NaN", one, {{one, signalling_nan}}},
      {rule::fold, "a signalling NaN in the old C", signalling_nan, {{one, one}}},
      {rule::product, "a signalling NaN in the old C", signalling_nan, {{one, one}}, false},
      {rule::signed_zeros, "a sum of negative zeros", sign, {{sign, one}}},
      {rule::signed_zeros, "a negative zero on the +0 start", sign, {{sign, one}}, false},
      {rule::signed_zeros, "an underflow to -0", 0, {{sign | least, least}}},
  };
}

class Maker {
 public:
  Maker(const Operator& op, unsigned tile, std::uint64_t seed)
      : op_(op), tile_(tile), depth_(tile * output_bytes / op.family.input_bytes()), dice_(seed) {}

  std::vector<Probe> all() {
    add_shapes();
    add_grid();
    add_long_shapes();
    add_placements();
    if (op_.family.is_float()) {
      add_sums();
    } else {
      add_integer_limits();
    }
    if (op_.is_extended) add_scalings();
    return std::move(probes_);
  }

 private:
  Probe& add_random(const Shape& shape, const Trap& rule, const char* what = "") {
    Probe& probe = probes_.emplace_back(random_probe(op_, shape, tile_, dice_()));
    probe.rule = rule;
    probe.what = what;
    if (op_.is_extended) turn(probe.placement);
    return probe;
  }

  void turn(Placement& placement) {
    for (bool* choice : {&placement.transpose_a, &placement.transpose_b, &placement.reverse_x,
                         &placement.reverse_y}) {
      *choice = dice_() % 2;
    }
  }

  static void pad(Placement& placement, std::uint64_t a, std::uint64_t b, std::uint64_t c) {
    placement.a_padding = a;
    placement.b_padding = b;
    placement.c_padding = c;
  }

  /// Floats are in eighths, and so small that any order gives the same words and no flag. A fault
  /// in rounding then breaks no rule but its own.
  Probe& add(const Shape& shape, const Trap& rule, const char* what = "") {
    Probe& probe = add_random(shape, rule, what);
    if (!op_.family.is_float()) return probe;
    const auto eighths = [&] { return bits((static_cast<int>(dice_() % 63) - 31) / 8.0F); };
    for (Words* input : {&probe.product.a, &probe.product.b}) {
      *input = drawn(input->size(), [&] { return narrow(op_.family, eighths()); });
    }
    probe.product.c = drawn(probe.product.c.size(), eighths);
    return probe;
  }

  // One axis at a time is long, which keeps large tiles quick.
  void add_shapes() {
    const std::uint64_t t = tile_;
    std::vector<Shape> shapes{{1, 1, 1}, {t, t, depth_}, {t + 1, t + 1, depth_ + 1}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::uint64_t unit = axis == 2 ? depth_ : t;
      for (const auto length :
           {unit - 1, unit, unit + 1, 2 * unit + 1, 4 * unit + 1 + dice_() % unit}) {
        shapes.push_back({1 + dice_() % 3, 1 + dice_() % 3, 1 + dice_() % 3});
        shapes.back()[axis] = length;
      }
    }
    const std::uint64_t most = std::min<std::uint64_t>(5 * t, 40);
    for (int count = 0; count < 8; ++count) {
      shapes.push_back({1 + dice_() % most, 1 + dice_() % most, 1 + dice_() % (2 * most)});
    }
    for (const Shape& shape : shapes) {
      const bool is_odd = probes_.size() % 2 == 1;
      Probe& probe = add(shape, rule::product);
      probe.product.accumulate = dice_() % 2;
      const std::uint64_t paddings = dice_();
      pad(probe.placement, paddings % 4, paddings / 4 % 4, 1 + paddings / 16 % 4);
      probe.placement.least_aligned = is_odd;
      probe.starts_with_flags = is_odd;
    }
  }

  // Kernels change with the shape, so small tiles also try each kind of length against the others.
  void add_grid() {
    if (tile_ > 8) return;
    const std::uint64_t t = tile_;
    for (const bool accumulate : {false, true}) {
      add({4 * t, 2 * t, 3 * depth_}, rule::product).product.accumulate = accumulate;
    }
    const std::vector<std::uint64_t> lanes{1, t / 2 - 1, t - 1, 4 * t + 1};
    for (const std::uint64_t m : lanes) {
      for (const std::uint64_t n : op_.is_gemv ? std::vector<std::uint64_t>{1} : lanes) {
        const bool is_thin = std::min(m, n) < t;
        for (const std::uint64_t k : {depth_ - 1, 4 * depth_, (is_thin ? t + 1 : 5) * depth_ + 1}) {
          if (t == 8 && (k == 4 * depth_ || !is_thin)) continue;
          Probe& probe = add({m, n, k}, rule::product);
          probe.product.accumulate = dice_() % 2;
        }
      }
    }
  }

  // Other kernels take only a long C with few terms. At the least tile, that is soon done.
  void add_long_shapes() {
    if (tile_ > 4) return;
    const std::uint64_t t = tile_, wide = 4 * t + 3 * depth_ + 1;
    const std::vector<Shape> for_gemv{{8 * t + 1, 1, (2 * t + 1) * depth_ + 1},
                                      {44 * t, 1, 3 * depth_}};
    const std::vector<Shape> for_gemm{{t + 1, 2 * t * depth_ + 1, 2},
                                      {4 * t + 1, wide, 3},
                                      {4 * t + 1, wide, depth_ - 1},
                                      {t - 1, wide, depth_ - 1},
                                      {12 * t + 1, 2, 2}};
    for (const Shape& shape : op_.is_gemv ? for_gemv : for_gemm) {
      for (const bool accumulate : {false, true}) {
        Probe& probe = add(shape, rule::product);
        probe.product.accumulate = accumulate;
        probe.placement = {.b_padding = !op_.is_gemv};
      }
      if (!op_.is_extended) continue;
      const bool is_float = op_.family.is_float();
      Probe& probe = add_random(shape, rule::scaling);
      probe.product.scaling = {is_float ? bits(-0.7F) : -3, is_float ? bits(1.3F) : 2};
      probe.placement = {};
    }
  }

  void add_scalings() {
    const bool is_float = op_.family.is_float();
    const std::uint32_t one = is_float ? bits(1) : 1;
    const std::uint32_t alpha = is_float ? bits(-0.7F) : -3, beta = is_float ? bits(1.3F) : 2;
    const std::uint64_t t = tile_;
    std::vector<Shape> shapes{{3, 2, 5}, {t + 1, 3, 2}, {3, t + 1, 2}};
    if (t <= 8) shapes.insert(shapes.end(), {{t + 1, t + 1, depth_ + 1}, {3 * t + 1, t + 1, 3}});
    for (const Shape& shape : shapes) {
      for (const Scaling scaling :
           {Scaling{one, beta}, {alpha, 0}, {alpha, one}, {alpha, beta}, {0, beta}}) {
        Probe& probe = add_random(shape, rule::scaling);
        probe.product.scaling = scaling;
        if (is_float && scaling.beta == 0) std::ranges::fill(probe.product.c, signalling_nan);
      }
    }
    for (const Scaling scaling : {Scaling{one, beta}, {alpha, 0}, {alpha, beta}}) {
      for (const bool owned : {true, false}) {
        Probe& probe = add_random({3, 2, 0}, rule::no_terms);
        probe.product.scaling = scaling;
        probe.platform.owned = owned;
      }
    }
    if (is_float) add_telling_scalings();
  }

  void add_telling_scalings() {
    const std::uint32_t one = bits(1), huge = bits(0x1p127F), infinity = bits(INFINITY);
    const struct {
      const char* what;
      Scaling scaling;
      std::uint32_t sum, old;
    } cases[] = {
        {"an alpha times the sum that overflows unless it is fused",
         {bits(2), one},
         huge,
         sign | huge},
        {"a beta C that overflows because it is rounded", {one, bits(2)}, sign | huge, huge},
        {"a beta C that is subnormal", {one, bits(0.3F)}, 0, 7},
        {"a beta of -0", {one, sign}, one, signalling_nan},
        {"an infinite beta", {one, infinity}, one, one},
        {"an infinite alpha", {infinity, one}, one, one},
        {"an alpha of 0 and an infinite sum", {0, one}, infinity, one},
        {"a negative alpha and a sum of +0", {sign | one, 0}, 0, one},
    };
    for (const auto& [what, scaling, sum, old] : cases) {
      for (const std::uint64_t k : {0, 1}) {
        add_sum({k == 0 ? rule::no_terms : rule::scaling, what, old, {{sum, one}}}, {3, 2, k}, 0);
        probes_.back().product.scaling = scaling;
      }
    }
  }

  void add_placements() {
    const std::uint64_t t = tile_;
    for (const Shape& shape : {Shape{3, 2, 3}, {t + 1, 2, 3}, {2, t + 1, 3}, {2, 3, depth_ + 1}}) {
      for (const Object object : {Object::a, Object::b, Object::c, Object::workspace}) {
        for (const bool at_start : {false, true}) {
          Probe& probe =
              add(shape, rule::storage, "objects that abut each other and an end of RAM");
          probe.product.accumulate = true;
          probe.placement = {1, 1, 1, false, true, object, at_start};
          if (op_.is_extended) turn(probe.placement);
        }
      }
    }
    Probe& shared = add({5, 5, 5}, rule::storage, "B in the memory of A");
    shared.placement = {};
    std::copy_n(shared.product.a.begin(), shared.product.b.size(), shared.product.b.begin());
    shared.adjust = [](Call& call) { call.b = call.a; };

    add({2, 3, 5}, rule::workspace, "a workspace of the largest size").adjust = [](Call& call) {
      call.workspace.size = UINT64_MAX;
      for (Call::Region& array : call.arrays) array.size = UINT64_MAX;
    };
  }

  // Every output is the same sum. Its terms start at `first`, among others that change nothing.
  void add_sum(const Sum& sum, const Shape& shape, std::uint64_t first) {
    Product& product = add_random(shape, sum.rule, sum.what).product;
    product.accumulate = sum.accumulate;
    std::ranges::fill(product.c, sum.seed);
    for (std::uint64_t term = 0; term < product.k; ++term) {
      const auto [a, b] =
          term - first < sum.terms.size() ? sum.terms[term - first] : std::pair(0U, sign);
      for (std::uint64_t row = 0; row < product.m; ++row) {
        product.a[row * product.k + term] = narrow(op_.family, a);
      }
      std::fill_n(&product.b[term * product.n], product.n, narrow(op_.family, b));
    }
  }

  void add_sums() {
    for (const Sum& sum : telling_sums()) {
      add_sum(sum, {3, 2, sum.terms.size()}, 0);
      add_sum(sum, {tile_ + 1, 2, depth_ + sum.terms.size()}, depth_ - 1);
    }
    for (const Shape& shape : {Shape{5, 6, 7}, {2, 3, 4 * depth_ + 1}, {tile_ + 1, tile_ + 1, 3}}) {
      for (const bool accumulate : {false, true}) {
        add_random(shape, rule::fold).product.accumulate = accumulate;
      }
    }
  }

  void add_integer_limits() {
    const std::int32_t extreme = op_.family.input == ElementType::int8    ? -128
                                 : op_.family.input == ElementType::uint8 ? 255
                                                                          : -26'753;
    for (const std::int32_t direction : {1, -1}) {
      const std::int32_t b = extreme < 0 && direction < 0 ? -extreme - 1 : extreme;
      Product& product = add({3, 2, 3}, rule::integers, "sums at the limit").product;
      product.accumulate = true;
      std::ranges::fill(product.a, narrow(op_.family, extreme));
      std::ranges::fill(product.b, narrow(op_.family, b));
      std::ranges::fill(product.c, direction * (INT32_MAX - 3 * std::abs(extreme * b)));
    }
  }

  Operator op_;
  unsigned tile_;
  std::uint64_t depth_;  // The terms that one register holds.
  std::mt19937_64 dice_;
  std::vector<Probe> probes_;
};

}  // namespace

Probe random_probe(const Operator& op, const Shape& shape, unsigned tile, std::uint64_t seed) {
  const std::uint64_t m = shape[0], n = op.is_gemv ? 1 : shape[1], k = shape[2];
  const Family& family = op.family;
  std::mt19937_64 dice(seed);
  // Floats from 1/16 to 16 with every fraction bit in use, so that each rounding shows.
  const auto within = [&](std::uint64_t limit) -> std::uint32_t {
    if (family.is_float()) return (dice() & 0x83ff'ffff) + bits(0x1p-4F);
    return dice() % (2 * limit + 1) - limit;
  };
  constexpr std::uint64_t half_range = INT32_MAX / 2;
  const std::uint64_t largest = std::sqrt(half_range / std::max<std::uint64_t>(k, 1));
  const auto input = [&] {
    const std::uint32_t word = within(largest);
    return narrow(family,
                  family.input == ElementType::uint8 ? std::abs(static_cast<int>(word)) : word);
  };
  return {family.is_float() ? rule::fold : rule::product,
          "",
          {m, n, k, false, drawn(m * k, input), drawn(k * n, input),
           drawn(m * n, [&] { return within(half_range); })},
          {tile}};
}

std::vector<Probe> computing_probes(const Operator& op, unsigned tile, std::uint64_t seed) {
  return Maker(op, tile, seed).all();
}

}  // namespace tilesim::operators
