#pragma once

#include <span>
#include <string_view>

#include "models/aie/trace_registers.hpp"

// The numbered events of each kind of module. AIE2 and AIE2P have the same numbers.
namespace tilesim::models::aie {

struct Event {
  /// What asserts it, besides a write to `event_register::generate`.
  enum class Source {
    unmodelled,
    signal,  ///< Whatever raises it by its number, if anything does.
    always,
    group,  ///< Any of the events that follow it.
    combo,
    edge,
    channel,  ///< Four of each ChannelEvent: two S2MM channels, and then two MM2S.
    lock,     ///< Each LockEvent of one selected lock, and then of the next.
    port,     ///< Likewise each PortEvent.
  };

  std::string name = {};  ///< Empty for a number that is reserved.
  Source source = Source::unmodelled;
  unsigned index = 0;    ///< Among the module's events of that source. Of a group, its register.
  unsigned members = 0;  ///< Of a group.
};

enum class ChannelEvent { start_task, finished_bd, finished_task, stalled_lock, stalled_stream };
enum class LockEvent { acquired_equal, acquired_at_least, released, equal_to_value };
enum class PortEvent { idle, running, stalled, last };

/// By number. There is one for each that a register can hold.
std::span<const Event> events_of(ModuleKind kind);
std::optional<unsigned> event_number(ModuleKind kind, std::string_view name);
unsigned broadcast_event(ModuleKind kind, unsigned channel);

}  // namespace tilesim::models::aie
