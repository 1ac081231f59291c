#pragma once

#include <deque>
#include <functional>
#include <map>

#include "models/aie/calendar.hpp"
#include "models/aie/trace_module.hpp"

namespace tilesim::models::aie {

/// In columns, and in rows.
constexpr std::pair<unsigned, unsigned> distance(TileId from, TileId to) {
  const auto apart = [](unsigned a, unsigned b) { return std::max(a, b) - std::min(a, b); };
  return {apart(from.column, to.column), apart(from.row, to.row)};
}

/// Every module of a device, and what is yet to happen to them. Cores run ahead of the array and
/// streams book their time late, so changes come in any order, and wait here for their turn.
class EventTimeline {
 public:
  /// Is called whenever something is booked that lies later than all before.
  std::function<void()> on_extension;
  /// Is called when a module's trace unit has filled packets.
  std::function<void(EventModule&)> on_packets;

  explicit EventTimeline(const Device& device);

  EventModule& operator[](ModuleId id) { return modules_.at(id); }
  [[nodiscard]] std::span<EventModule* const> used() const { return used_; }
  void use(ModuleId id);

  void change(EventModule& module, Signal signal, int step, std::uint64_t cycle);
  void raise(EventModule& module, Signal signal, std::uint64_t begin, std::uint64_t cycles = 1) {
    change(module, signal, 1, begin);
    change(module, signal, -1, begin + cycles);
  }
  /// A port runs for that many cycles, once it has passed all earlier words. Returns their end.
  std::uint64_t run_port(EventModule& module, Signal running, std::uint64_t begin,
                         std::uint64_t cycles);
  /// The BundleBits of a core's cycles from that one on.
  void issue(EventModule& core, std::span<const std::uint8_t> bundles, std::uint64_t cycle);
  /// These two come in the order of their cycles.
  void write(std::uint32_t address, std::uint32_t value, std::uint64_t cycle);
  void reset(std::uint64_t cycle);

  /// Keeps the timeline from being over before that cycle.
  void extend(std::uint64_t cycle);
  /// Plays out all that lies before the watermark. Nothing may be booked there any more.
  void play_until(std::uint64_t watermark);
  [[nodiscard]] std::uint64_t played_until() const { return played_until_; }
  [[nodiscard]] bool is_over() const { return played_until_ >= end_; }

 private:
  struct Change {
    EventModule* module;
    Signal signal;
    int step;
  };
  struct Write {
    std::uint64_t cycle;
    std::optional<std::uint32_t> address;  // Empty for a reset.
    std::uint32_t value;
  };
  struct Loop {
    std::uint64_t cycle;
    std::span<const std::uint8_t> bundles;
    std::uint64_t passes;
  };

  void play_slice(std::uint64_t end);
  void unroll(EventModule& core, std::deque<Loop>& loops, std::uint64_t watermark);
  void play(std::uint64_t cycle);
  void touch(EventModule& module);
  void apply(const Write& write);
  void evaluate(EventModule& module, std::uint64_t cycle);

  std::map<ModuleId, EventModule> modules_;
  std::vector<EventModule*> used_;
  Calendar<Change> changes_;
  std::deque<Write> writes_;
  std::map<EventModule*, std::deque<Loop>> loops_;
  std::map<std::pair<EventModule*, unsigned>, std::uint64_t> ports_busy_until_;
  std::vector<EventModule*> touched_;  // In the cycle that is being played.
  std::uint64_t played_until_ = 0, end_ = 0;
};

}  // namespace tilesim::models::aie
