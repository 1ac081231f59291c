#include "sim/check/contract/tolerance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "sim/base/wording.hpp"
#include "sim/check/contract/default_tolerance.hpp"

namespace tilesim::check {
namespace {

// For two finite values that differ.
bool is_near(Value got, Value expected, ElementType type, const Tolerance& tolerance, Value range) {
  const Value error = std::abs(got - expected);
  if (tolerance.ulps && !is_floating(type)) return false;
  if (tolerance.range_frac && error <= *tolerance.range_frac * static_cast<double>(range))
    return true;
  if (tolerance.ulps) {
    return ulp_distance(got, expected, type) <= *tolerance.ulps ||
           error < tolerance.atol.value_or(0);
  }
  if (!tolerance.rtol && !tolerance.atol) return false;
  const Value sum = std::abs(got) + std::abs(expected);
  const double rtol = tolerance.rtol.value_or(0);
  if (!is_floating(type)) {
    return error < std::max(tolerance.atol.value_or(0), rtol * static_cast<double>(sum));
  }
  // Upstream works this out in float32, which decides the words that lie right on the bound.
  return static_cast<float>(error) <
         std::max<float>(tolerance.atol.value_or(FLT_MIN),
                         static_cast<float>(rtol) * std::min<float>(sum, FLT_MAX));
}

// As upstream's does, it measures from a float32 reference, and so must cover the last rounding.
bool is_within_bound(Value got, Value expected, ElementType type, Value bound) {
  const ElementType centre = type == ElementType::bfloat16 ? ElementType::float32 : type;
  return std::abs(got - round_to(expected, centre)) <= bound;
}

// Subnormals may be flushed.
bool is_within_default(Value got, Value expected, ElementType type, double share, Value slack) {
  const Value least_normal = type == ElementType::float64 ? DBL_MIN : FLT_MIN;
  const Value error = std::abs(got - expected);
  return error <= slack || error < std::max(share * std::abs(expected), least_normal);
}

// `passes` is asked about each word that is finite, as its reference is.
template <class Test>
Verdict tally(std::span<const Value> got, std::span<const Value> cast, double max_mismatch_frac,
              const Test& passes) {
  Verdict verdict;
  verdict.n_checked = got.size();
  bool special_missed = false;
  for (std::size_t index = 0; index < got.size(); ++index) {
    const Value a = got[index], b = cast[index];
    if (std::isfinite(a) && std::isfinite(b)) {
      verdict.max_abs_err = std::max<double>(verdict.max_abs_err, std::abs(a - b));
      if (!passes(index)) verdict.mismatches.push_back(index);
    } else if (a != b && !(std::isnan(a) && std::isnan(b))) {
      special_missed = true;
      verdict.mismatches.push_back(index);
    }
  }
  const double allowed = std::floor(max_mismatch_frac * got.size());
  verdict.ok = !got.empty() && !special_missed && verdict.mismatches.size() <= allowed;
  return verdict;
}

Verdict compare_by_default(std::span<const Value> got, std::span<const Value> expected,
                           std::span<const Value> cast, ElementType type,
                           std::span<const Value> slack) {
  const auto within = [&](double share) {
    return tally(got, cast, 0, [&](std::size_t at) {
      return got[at] == cast[at] ||
             is_within_default(got[at], expected[at], type, share, slack[at]);
    });
  };
  const auto [any_word, most_words] = default_shares(type);
  Verdict strict = within(most_words);
  return strict.ok || strict.mismatches.size() > got.size() / 2 ? strict : within(any_word);
}

}  // namespace

Tolerance Tolerance::default_for(ElementType type) {
  if (!is_floating(type)) return {};
  const std::string size = is_block_float(type)
                               ? "one step of the block"
                               : fmt::format("{:g}%", default_shares(type).any_word * 100);
  return {.preset = Preset::ours,
          .note = fmt::format("{}, the default for {}", size, traits(type).name)};
}

Tolerance Tolerance::upstream_for(ElementType type) {
  if (!is_floating(type)) return {};
  return {.rtol = type == ElementType::bfloat16 ? 0.128 : 1e-4,
          .note = fmt::format("mlir-aie's default for {}", traits(type).name)};
}

Tolerance Tolerance::for_type(ElementType type) const {
  if (preset == Preset::none) return *this;
  return preset == Preset::ours ? default_for(type) : upstream_for(type);
}

std::string Tolerance::flaw_for(ElementType type) const {
  if (!bound.empty() && (rtol || atol || ulps || range_frac)) {
    return "has a bound, so no rtol, atol, ulps, lsb or range_frac";
  }
  if (ulps && rtol) return "sets both ulps and rtol; choose one";
  if (ulps && is_floating(type) && type != ElementType::bfloat16) {
    return fmt::format("is in ulps, which are for bfloat16 and not {}; use rtol",
                       traits(type).name);
  }
  if (range_frac && !ulps && !rtol && !atol) return "needs rtol, atol or ulps beside range_frac";
  return "";
}

std::string to_string(const Tolerance& tolerance) {
  if (tolerance.preset == Tolerance::Preset::ours) return tolerance.note;
  std::vector<std::string> parts;
  if (!tolerance.bound.empty()) parts.push_back("the bound of " + tolerance.bound);
  if (tolerance.ulps) parts.push_back(counted(*tolerance.ulps, "ulp"));
  if (tolerance.rtol) parts.push_back(fmt::format("rtol {}", *tolerance.rtol));
  if (tolerance.atol) parts.push_back(fmt::format("atol {}", *tolerance.atol));
  if (tolerance.range_frac) parts.push_back(fmt::format("range_frac {}", *tolerance.range_frac));
  if (parts.empty()) parts.emplace_back("exact");
  if (tolerance.max_mismatch_frac > 0) {
    parts.push_back(fmt::format("max_mismatch_frac {}", tolerance.max_mismatch_frac));
  }
  if (!tolerance.note.empty()) parts.push_back(tolerance.note);
  return fmt::to_string(fmt::join(parts, ", "));
}

Verdict compare(std::span<const Value> got, std::span<const Value> expected, ElementType type,
                const Tolerance& tolerance, std::size_t per_call, std::span<const Value> bounds) {
  Values cast(expected.size());
  std::ranges::transform(expected, cast.begin(),
                         [&](Value value) { return round_to(value, type); });
  if (tolerance.preset == Tolerance::Preset::ours) {
    if (!bounds.empty()) return compare_by_default(got, expected, cast, type, bounds);
    return compare_by_default(got, expected, cast, type, slack_from_neighbours(expected));
  }

  Values ranges;
  for (std::size_t at = 0; at < cast.size(); at += per_call) {
    ranges.push_back(largest_finite(std::span(cast).subspan(at, per_call)));
  }
  Verdict verdict = tally(got, cast, tolerance.max_mismatch_frac, [&](std::size_t at) {
    if (!tolerance.bound.empty()) return is_within_bound(got[at], expected[at], type, bounds[at]);
    return got[at] == cast[at] ||
           is_near(got[at], cast[at], type, tolerance, ranges[at / per_call]);
  });
  for (std::size_t at = 0; at < cast.size() && !is_floating(type); ++at) {
    verdict.n_overflow += cast[at] != expected[at];
  }
  return verdict;
}

}  // namespace tilesim::check
