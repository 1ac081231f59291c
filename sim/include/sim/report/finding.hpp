#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "sim/source_location.hpp"

namespace tilesim {

enum class Severity { warning, error };

constexpr std::string_view name(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

/// A kind of mistake, and what to do about it.
struct Trap {
  std::string_view id;
  Severity severity;
  std::string_view advice;
};

/// One trap at one source line, however often it happened.
struct Finding {
  Trap trap;
  SourceLocation place;
  std::uint64_t count = 0;
  std::string message;
};

inline std::size_t count_errors(std::span<const Finding> findings) {
  return std::ranges::count(findings, Severity::error,
                            [](const Finding& finding) { return finding.trap.severity; });
}

}  // namespace tilesim
