#include "sim/check/contract/data_set.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace tilesim::check {
namespace {

// The standard fixes the engine's words but not its distributions, so those are written out.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  Value uniform(Value least, Value beyond) {
    return least + (beyond - least) * (engine_() * 0x1p-64L);
  }
  Value integer(ValueRange range) {
    const Value drawn = uniform(range.least, range.most + 1);
    if (std::abs(drawn) >= 0x1p53L) return std::floor(drawn);
    // The floor of a double is many times faster, but the double may have been rounded up.
    const double whole = std::floor(static_cast<double>(drawn));
    return whole > drawn ? whole - 1 : whole;
  }
  Value normal() {
    const double radius = std::sqrt(-2 * std::log(static_cast<double>(uniform(1, 0))));
    return radius * std::cos(static_cast<double>(uniform(0, 2 * std::numbers::pi)));
  }

 private:
  std::mt19937_64 engine_;
};

ValueRange within(ValueRange range, Value limit) {
  return {std::clamp(range.least, -limit, limit), std::clamp(range.most, -limit, limit)};
}

// The extremes, rounded inwards to values of the type.
ValueRange bounds_of(const Domain& domain) {
  const ElementType type = domain.type;
  if (!domain.range) {
    if (is_floating(type)) return {-3e38L, 3e38L};
    return within(finite_range(type), domain.limit.value_or(INFINITY));
  }
  const auto [least, most] = *domain.range;
  const Value low = ulp_size(least, type), high = ulp_size(most, type);
  const ValueRange inner{std::ceil(least / low) * low, std::floor(most / high) * high};
  return inner.least <= inner.most ? inner : *domain.range;
}

// With no limit declared, upstream keeps random integers well inside their type.
ValueRange random_integers(const Domain& domain) {
  using enum ElementType;
  if (domain.range || domain.limit) return bounds_of(domain);
  const ElementType type = domain.type;
  return within(finite_range(type), type == int8    ? 60
                                    : type == int16 ? 8000
                                    : type == int32 ? 1 << 20
                                                    : 1 << 15);
}

}  // namespace

std::vector<DataSet> default_data_sets(ElementType type) {
  using enum DataSet;
  if (is_block_float(type)) return {random, zeros, ones, alternating};
  if (is_floating(type)) return {random, zeros, ones, large, alternating};
  return {random, zeros, max, min, alternating};
}

bool is_seeded(DataSet set) {
  using enum DataSet;
  return set == random || set == large || set == subnormal || set == nan_inf;
}

Value input_limit(ElementType accumulator, std::uint64_t reduction, bool multiplies) {
  const Value each = std::floor(std::floor(finite_range(accumulator).most / 4) / reduction);
  return std::max(multiplies ? std::floor(std::sqrt(each)) : each, 1.0L);
}

Values all_bf16(std::optional<ValueRange> range) {
  const auto [least, most] = range.value_or(ValueRange{-INFINITY, INFINITY});
  Values values;
  for (std::uint32_t bits = 0; bits <= UINT16_MAX; ++bits) {
    const auto value = std::bit_cast<float>(bits << 16);
    if (value >= least && value <= most) values.push_back(value);
  }
  return values;
}

Values generate(DataSet set, const Domain& domain, std::size_t rows, std::size_t columns,
                std::uint64_t seed) {
  const ValueRange bounds = bounds_of(domain), integers = random_integers(domain);
  const bool floats = is_floating(domain.type);
  const Values whole_domain = set == DataSet::all_bf16 ? all_bf16(domain.range) : Values();
  Dice dice(seed);
  const auto draw = [&](std::size_t index) -> Value {
    switch (set) {
      using enum DataSet;
      case zeros: return 0;
      case ones: return 1;
      case large: return dice.normal() * 1e4;
      case max: return bounds.most;
      case min: return bounds.least;
      case alternating: return (index / columns + index % columns) % 2 == 0 ? -1 : 1;
      case subnormal: return dice.uniform(-1e-39, 1e-39);
      default: break;
    }
    if (!floats) return dice.integer(integers);
    return domain.range ? dice.uniform(bounds.least, bounds.most) : dice.normal();
  };

  Values values(rows * columns);
  for (std::size_t index = 0; index < values.size(); ++index) {
    values[index] = whole_domain.empty()
                        ? round_to(std::clamp(draw(index), bounds.least, bounds.most), domain.type)
                        : whole_domain[index % whole_domain.size()];
  }
  if (set == DataSet::nan_inf && floats) {
    values.front() = NAN;
    values.back() = INFINITY;
    values[values.size() / 2] = -INFINITY;
  }
  return values;
}

}  // namespace tilesim::check
