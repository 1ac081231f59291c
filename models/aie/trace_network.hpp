#pragma once

#include "models/aie/trace_egress.hpp"
#include "models/aie/trace_outcome.hpp"

namespace tilesim::models::aie {

class Array;

/// An array's events, timers and trace units. They run a little behind the rest of it, and not at
/// all until a write sets one of their registers or connects a trace port.
class TraceNetwork : public sc_core::sc_module {
 public:
  TraceNetwork(const sc_core::sc_module_name& name, Array& array);

  /// Of a register whose kind is `trace`.
  std::uint32_t read(std::uint32_t address);
  /// Of a register of any kind, before the write takes effect.
  void observe(std::uint32_t address, Register at, std::uint32_t value);
  /// Before the array's own reset. The caller's thread waits for packets that are on their way.
  void reset();

  /// Whether a trace port leads to that channel.
  bool feeds(const Port& receiver);
  /// That channel's words have no buffer to go to.
  void note_stray_words(const Port& receiver);
  [[nodiscard]] const std::set<HostRange>& buffers() const { return outcome_.buffers; }

  /// Goes on recording for that long, even if nothing moves.
  void run_on(std::uint64_t cycles);
  TraceOutcome end_dispatch();

 private:
  EventTimeline& timeline();
  void serve();
  void catch_up();
  void add_to_lock(LockId lock, int step);
  void note_task(const Port& receiver, Task task);
  void note_units();

  Array& array_;
  TraceOutcome outcome_;
  std::optional<EventTimeline> timeline_;
  std::optional<TraceEgress> egress_;
  std::deque<TraceProbe> probes_;
  std::vector<const StreamOutput*> outputs_;
  std::map<std::uint32_t, std::uint32_t> written_;  // The modules have these only in their turn.
  std::set<Port> receivers_;
  std::uint64_t receivers_generation_ = 0;
  sc_core::sc_event extended_;
  bool is_asleep_ = false;
};

}  // namespace tilesim::models::aie
