#include "sim/check/judge/sensitivity.hpp"

#include <cmath>

namespace tilesim::check {
namespace {

// Small enough for any function to look straight, and large enough to survive a cast to float.
constexpr Value nudge = 0x1p-20;

}  // namespace

Sensitivity::Sensitivity(const Reference& reference, const std::vector<Tensor>& inputs,
                         std::uint32_t calls, std::size_t output)
    : reference_(reference),
      inputs_(inputs),
      calls_(calls),
      output_(output),
      estimates_(inputs[output].values.size()) {}

Values Sensitivity::nudged(Value share, std::mt19937_64 signs) const {
  std::vector<Tensor> tensors = inputs_;
  for (Tensor& tensor : tensors) {
    if (!is_floating(tensor.type)) continue;
    for (Value& value : tensor.values) value *= signs() % 2 == 0 ? 1 + share : 1 - share;
  }
  reference_(tensors, calls_);
  return std::move(tensors[output_].values);
}

bool Sensitivity::probe() {
  const std::mt19937_64 signs(probes_++);
  try {
    // Both lie on one side of the inputs, so the jump of a comparison at a tie is not counted.
    const Values near = nudged(nudge, signs), far = nudged(2 * nudge, signs);
    for (std::size_t at = 0; at < estimates_.size(); ++at) {
      const Value slope = std::abs(far[at] - near[at]) / nudge;
      if (std::isfinite(slope)) estimates_[at] = std::max(estimates_[at], slope);
    }
    return true;
  } catch (const ReferenceFailed&) {
    return false;
  }
}

}  // namespace tilesim::check
