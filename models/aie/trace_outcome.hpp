#pragma once

#include <compare>
#include <cstdint>
#include <set>
#include <string>

namespace tilesim::models::aie {

/// Bytes from a host_address() on.
struct HostRange {
  std::uint64_t address, bytes;

  auto operator<=>(const HostRange&) const = default;
};

/// What hardware trace did in a dispatch, besides writing its packets.
struct TraceOutcome {
  std::set<HostRange> buffers;  ///< Where they may go. They need not fill it.
  std::set<std::string> notes;  ///< Of whatever the trace lacks, or shows in a way that misleads.
};

}  // namespace tilesim::models::aie
