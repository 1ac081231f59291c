#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "sim/report/finding_log.hpp"

namespace tilesim::report {

/// An output as a call left it.
struct WrittenOutput {
  std::string_view name;                  ///< With its quotes.
  std::span<const std::uint8_t> written;  ///< For each byte, 0 unless it was stored.
  unsigned element_bytes;
  std::optional<std::uint64_t> valid;  ///< How many leading elements must be stored, if not all.
};

/// Raises `unwritten-output` at `place`, if it is due.
void check_written(const WrittenOutput& output, const SourceLocation& place, FindingLog& log);

}  // namespace tilesim::report
