#pragma once

#include "models/aie/activity.hpp"
#include "models/aie/command.hpp"
#include "models/aie/ports.hpp"
#include "models/aie/races.hpp"

namespace tilesim::models::aie {

struct HostBuffer {
  std::vector<std::uint8_t> bytes;
  std::vector<bool> written = {};  ///< For each 32-bit word. The run fills it in.
};

struct ArrayJob {
  Topology topology;
  std::map<TileId, ArrayProgram*> programs;
  std::vector<Command> setup;  ///< Takes no time.
  std::vector<Command> sequence;
  std::vector<HostBuffer> host;
  std::uint64_t max_cycles = 0;
};

struct ArrayOutcome {
  enum class End { finished, deadlock, cycle_limit, failure };

  End end = End::finished;
  std::exception_ptr failure;  ///< A Fault, or what a program threw.
  std::uint64_t cycles = 0;
  std::size_t commands_done = 0;
  /// Commands that changed a descriptor which a queued task had yet to read.
  std::vector<std::size_t> early_rewrites;
  std::vector<std::size_t> full_queues;  ///< Commands that had to wait for room in one.
  std::set<Port> off_array;              ///< As the Array has it.
  std::vector<Race> races;
  std::map<TileId, Activity> cores;
  std::map<Port, Activity> channels;  ///< Those that were given a task.
  std::map<LockId, int> locks;
};

/// Runs until the sequence ends or cannot, in a simulation of its own. It changes `job.host`.
ArrayOutcome run_on_array(ArrayJob& job);

}  // namespace tilesim::models::aie
