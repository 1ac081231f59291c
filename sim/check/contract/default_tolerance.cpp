#include "sim/check/contract/default_tolerance.hpp"

#include <algorithm>
#include <cmath>

#include "isa/numeric/block_float.hpp"

namespace tilesim::check {
namespace {

// Shares of the terms' size: a few float32 roundings, a long float32 sum, and terms that were
// rounded to bfloat16.
constexpr Value short_sum = 0x1p-19, long_sum = 0x1p-13, bfloat16_terms = 0x1p-8;

// Slack stays below this share of a call's largest word, so that 2% shows there.
constexpr Value of_largest = 0.015;

}  // namespace

DefaultShares default_shares(ElementType type) {
  // Three roundings down, as in a softmax, leave a few words 1.7% low and most within 1.2%.
  if (type == ElementType::bfloat16) return {0.018, 0.015};
  return {2e-4, 2e-4};
}

Values slack_for_cancellation(std::span<const Value> sensitivity, std::span<const Value> expected,
                              ElementType type, std::size_t per_call) {
  const Value most = type == ElementType::bfloat16 ? bfloat16_terms : long_sum;
  // Integer inputs are not nudged, and a reference may round a nudge away.
  Values slack = slack_from_neighbours(expected);
  Value cap = 0;
  for (std::size_t at = 0; at < slack.size(); ++at) {
    if (at % per_call == 0) cap = of_largest * largest_finite(expected.subspan(at, per_call));
    if (sensitivity[at] == 0) continue;
    slack[at] = std::clamp(cap, short_sum * sensitivity[at], most * sensitivity[at]);
  }
  return slack;
}

Values slack_from_neighbours(std::span<const Value> expected) {
  Values sizes;
  for (const Value value : expected) {
    if (std::isnormal(value)) sizes.push_back(std::abs(value));
  }
  // The lower quartile, since large words must not hide errors in small ones.
  const auto quartile = sizes.begin() + sizes.size() / 4;
  std::ranges::nth_element(sizes, quartile);
  return Values(expected.size(), sizes.empty() ? 0 : long_sum * *quartile);
}

Values slack_for_blocks(const Values& expected, ElementType type, const Layout& layout) {
  Values slack = layout.pack(expected);
  const unsigned size = packing(type).values;
  for (std::span rest(slack); !rest.empty(); rest = rest.subspan(size)) {
    const Value largest = largest_finite(rest.first(size));
    // Rounding may carry the largest mantissa into the next exponent.
    const Value top = largest + std::ldexp(largest, -numeric::block_fraction_bits - 1);
    const Value step =
        top == 0 ? 0 : std::ldexp(1.0L, std::ilogb(top) - numeric::block_fraction_bits);
    std::ranges::fill(rest.first(size), step);
  }
  return layout.unpack(slack);
}

Value largest_finite(std::span<const Value> values) {
  Value largest = 0;
  for (const Value value : values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace tilesim::check
