#pragma once

#include <map>
#include <memory>

#include "sim/check/reference.hpp"
#include "sim/check/subject.hpp"

namespace tilesim::check {

/// Compiles kernels and references when they are first wanted, and keeps them. A copy starts with
/// all that the original has.
class Workshop {
 public:
  /// Throws BadRequest or CannotBuild.
  std::shared_ptr<const Subject> subject(const Case& one, bool records_lines = false);
  /// The case must have a reference. Throws BadRequest or CannotBuild.
  [[nodiscard]] Reference reference(const Case& one) const;

 private:
  std::map<std::pair<std::string, bool>, std::shared_ptr<const Subject>> subjects_;
  std::shared_ptr<const ScratchFolder> folder_ = std::make_shared<ScratchFolder>();
};

}  // namespace tilesim::check
