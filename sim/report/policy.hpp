#pragma once

#include <vector>

#include "sim/report/finding.hpp"
#include "sim/report/source_line.hpp"

namespace tilesim {

/// Which findings the user has called deliberate, and how much the rest weigh.
class FindingPolicy {
 public:
  bool warnings_are_errors = false;

  /// For the whole run. Takes a list with commas too. Throws BadRequest for an unknown id.
  void allow(std::string_view ids);

  /// Also drops a finding whose line, or the comment line above it, says `tilesim: allow ID`.
  /// The errors of a run that was `stopped` always stay, since they say why it has no result.
  void apply(std::vector<Finding>& findings, bool stopped,
             const report::SourceTexts& sources = {}) const;

 private:
  std::vector<std::string> allowed_;
};

}  // namespace tilesim
