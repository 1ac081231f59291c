#pragma once

#include <random>

#include "sim/check/contract/contract.hpp"

namespace tilesim::check {

/// Estimates how far one output of a reference moves for each unit of relative change in its float
/// inputs, by calling it on inputs that are nudged up and down at random.
class Sensitivity {
 public:
  /// `inputs` are as they were before the reference ran. Both must outlive this.
  Sensitivity(const Reference& reference, const std::vector<Tensor>& inputs, std::uint32_t calls,
              std::size_t output);

  /// Raises the estimates with one more nudge. False if the reference does not take it.
  bool probe();
  [[nodiscard]] const Values& estimates() const { return estimates_; }

 private:
  [[nodiscard]] Values nudged(Value share, std::mt19937_64 signs) const;

  const Reference& reference_;
  const std::vector<Tensor>& inputs_;
  std::uint32_t calls_;
  std::size_t output_;
  unsigned probes_ = 0;
  Values estimates_;
};

}  // namespace tilesim::check
