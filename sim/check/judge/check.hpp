#pragma once

#include "sim/check/judge/judge.hpp"

namespace tilesim::check {

struct CycleRange {
  std::uint64_t min, median, max;
  std::size_t calls;
};

struct CaseResult {
  std::vector<TrialResult> trials;
  Coverage coverage = {};
  std::string compiler_warnings = {};

  [[nodiscard]] bool ok() const { return !trials.empty() && first_failure() == nullptr; }
  [[nodiscard]] const TrialResult* first_failure() const;

  // Over all trials and outputs.
  [[nodiscard]] std::uint64_t n_checked() const;
  [[nodiscard]] std::uint64_t n_mismatch() const;
  [[nodiscard]] std::uint64_t not_correctly_rounded() const;
  [[nodiscard]] std::uint64_t max_ulp() const;
  /// One for each trap at each line, however many trials raised it.
  [[nodiscard]] std::vector<Finding> findings() const;
  /// Predicted, for the calls of the first trial.
  [[nodiscard]] CycleRange cycles() const;
};

/// The gate: runs a case on each of its data sets, and judges every word. Throws BadRequest or
/// CannotBuild.
CaseResult check_case(const Case& one, const Sampling& sampling, BuildCache& builds);

}  // namespace tilesim::check
