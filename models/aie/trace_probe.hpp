#pragma once

#include "models/aie/interconnect.hpp"
#include "models/aie/trace_timeline.hpp"

namespace tilesim::models::aie {

/// Turns what one actor does into the signals of its own module, of the modules whose locks it
/// uses, and of those whose ports its words pass.
class TraceProbe final : public Activity::Probe {
 public:
  /// Attaches itself to the activity.
  TraceProbe(EventTimeline& timeline, Interconnect& interconnect, const Port& port,
             Activity& activity);

 private:
  struct Tap {
    EventModule* module;
    Side side;
    unsigned port, delay;
    bool is_past_header;

    [[nodiscard]] Signal signal(PortEvent what) const { return Signal::port(side, port, what); }
  };

  void enter(Activity::State next, std::uint64_t cycle) override;
  void pulse(Activity::Pulse what, std::uint64_t cycle) override;
  void issue(std::span<const std::uint8_t> bundles, std::uint64_t cycle) override;
  void acquired(LockId lock, int request) override;
  void released(LockId lock, int amount) override;
  void begin_packet(unsigned id) override;
  void send(std::uint32_t words, std::uint64_t begin, std::uint64_t end, bool ends_packet) override;

  void show(Activity::State state, int step, std::uint64_t cycle);
  void use_lock(LockId lock, LockEvent what, int step);
  const std::vector<Tap>& taps();

  EventTimeline& timeline_;
  Interconnect& interconnect_;
  Port port_;
  const Activity& activity_;
  EventModule& module_;
  Activity::State state_;
  std::uint64_t last_pulse_ = 0;

  std::optional<unsigned> packet_id_;  // Of the packet that it is sending.
  bool sends_header_ = false;
  std::map<std::optional<unsigned>, std::vector<Tap>> taps_;  // By packet id.
  std::uint64_t taps_version_ = 0;
  std::vector<Tap> stalled_;
};

}  // namespace tilesim::models::aie
