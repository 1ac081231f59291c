#include "sim/check/tolerance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "sim/report/wording.hpp"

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

Value largest_finite(std::span<const Value> values) {
  Value largest = 0;
  for (const Value value : values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

Tolerance Tolerance::default_for(ElementType type) {
  if (!is_floating(type)) return {};
  return {.rtol = type == ElementType::bfloat16 ? 0.128 : 1e-4,
          .note = fmt::format("the default for {}", traits(type).name)};
}

std::string Tolerance::flaw_for(ElementType type) const {
  if (ulps && rtol) return "sets both ulps and rtol; choose one";
  if (ulps && is_floating(type) && type != ElementType::bfloat16) {
    return fmt::format("is in ulps, which are for bfloat16 and not {}; use rtol",
                       traits(type).name);
  }
  if (range_frac && !ulps && !rtol && !atol) return "needs rtol, atol or ulps beside range_frac";
  return "";
}

std::string to_string(const Tolerance& tolerance) {
  std::vector<std::string> parts;
  if (tolerance.ulps) parts.push_back(report::counted(*tolerance.ulps, "ulp"));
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
                const Tolerance& tolerance, std::size_t per_call) {
  Verdict verdict;
  verdict.n_checked = got.size();
  Values cast(expected.size());
  std::ranges::transform(expected, cast.begin(),
                         [&](Value value) { return round_to(value, type); });

  bool special_missed = false;
  Value range = 0;
  for (std::size_t index = 0; index < got.size(); ++index) {
    if (index % per_call == 0) range = largest_finite(std::span(cast).subspan(index, per_call));
    const Value a = got[index], b = cast[index];
    verdict.n_overflow += !is_floating(type) && b != expected[index];
    if (a == b || (std::isnan(a) && std::isnan(b))) continue;
    const bool is_finite = std::isfinite(a) && std::isfinite(b);
    special_missed |= !is_finite;
    if (is_finite) verdict.max_abs_err = std::max<double>(verdict.max_abs_err, std::abs(a - b));
    if (!is_finite || !is_near(a, b, type, tolerance, range)) verdict.mismatches.push_back(index);
  }
  const double allowed = std::floor(tolerance.max_mismatch_frac * got.size());
  verdict.ok = !got.empty() && !special_missed && verdict.mismatches.size() <= allowed;
  return verdict;
}

}  // namespace tilesim::check
