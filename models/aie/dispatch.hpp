#pragma once

#include <boost/dynamic_bitset.hpp>
#include <exception>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "models/aie/activity.hpp"
#include "models/aie/command.hpp"
#include "models/aie/occupancy.hpp"
#include "models/aie/path.hpp"
#include "models/aie/races.hpp"
#include "models/aie/trace_outcome.hpp"

namespace tilesim::models::aie {

/// The caller's own memory, which the shim tiles read and write in place.
struct HostBuffer {
  std::span<std::uint8_t> bytes;
  /// For each 32-bit word, whether the caller wants to hear of a read. Empty is much faster.
  boost::dynamic_bitset<> watched = {};
  // A dispatch fills these in.
  boost::dynamic_bitset<> written = {};  ///< For each 32-bit word, by the sequence's end.
  std::uint64_t late_bytes = 0;          ///< That came after it, but before the host woke.
  bool is_read = false;
  std::optional<std::uint64_t> watched_read = {};  ///< The offset of the first such word.
};

/// One run of a sequence.
struct Dispatch {
  std::span<const Command> setup = {};  ///< Comes first, and takes no time.
  std::span<const Command> sequence = {};
  std::span<HostBuffer> host = {};
  /// Memory to watch for races, from the command with that index on. A reset ends the watch.
  std::multimap<std::size_t, MemoryRange> watched = {};
  /// The rings to measure, from the command with that index on. The meters must outlive the array.
  std::map<std::size_t, std::span<OccupancyMeter>> meters = {};
  std::uint64_t max_cycles = UINT64_MAX;
  bool records_spans = false;
  bool has_whole_pages = false;  ///< Then each host buffer goes on to the end of its last page.
};

/// Commands are named by their index in the sequence.
struct DispatchOutcome {
  enum class End { finished, deadlock, cycle_limit, failure };

  End end = End::finished;
  std::exception_ptr failure;  ///< A Fault, or what a program threw.
  std::uint64_t cycles = 0;
  /// The least in which host memory could move its words: as they lie, and if each transfer were
  /// one run.
  std::uint64_t host_cycles = 0, contiguous_host_cycles = 0;
  std::size_t commands_done = 0;
  std::vector<std::size_t> early_rewrites;  ///< Changed a descriptor that a task had yet to read.
  std::vector<std::size_t> lost_tasks;      ///< Pushed one on a full queue.
  std::vector<std::size_t> long_polls;      ///< Had to wait.
  std::set<Port> off_array;                 ///< As the Array has it.
  /// How far past the end of a host buffer it went, by the buffer and by whether it wrote.
  std::map<std::pair<std::size_t, bool>, std::uint64_t> overruns;
  std::vector<Race> races;
  Traffic traffic;  ///< Only with `records_spans`. It has the unused paths too.
  TraceOutcome trace;
  std::map<Port, Activity> actors;  ///< Each core, and each channel that has had a task.
  bool is_at_rest = false;          ///< Soon after the sequence's end, nothing moved any more.
};

}  // namespace tilesim::models::aie
