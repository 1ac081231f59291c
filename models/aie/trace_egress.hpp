#pragma once

#include "models/aie/stream_output.hpp"
#include "models/aie/trace_probe.hpp"

namespace tilesim::models::aie {

/// Sends the packets of all trace units into the switches, in the order that they were filled.
/// They come in batches, so they wait here rather than in the units' own small FIFOs.
class TraceEgress {
 public:
  TraceEgress(EventTimeline& timeline, Interconnect& interconnect, HostBandwidth& host,
              const Device& device, std::set<std::string>& notes)
      : timeline_(timeline),
        interconnect_(interconnect),
        host_(host),
        device_(device),
        notes_(notes) {}

  /// Takes the unit's full packets.
  void take(EventModule& module);
  /// Sends all that their receivers have room for, on the caller's thread.
  void send();
  [[nodiscard]] bool is_empty() const;
  /// Gives up on the packets that are left, and overruns their units.
  void overrun_all();

 private:
  struct Sender {
    Sender(EventTimeline& timeline, Interconnect& interconnect, HostBandwidth& host,
           const Port& port);

    Sleeper sleeper;
    Activity activity;
    Bandwidth bandwidth;
    StreamOutput output;
    TraceProbe probe;
  };
  struct Packet {
    EventModule* from;
    std::array<std::uint32_t, 1 + std::tuple_size_v<TracePayload>> words;
  };
  struct Queue {
    std::deque<Packet> packets;
    std::uint64_t last_moved = 0;
  };

  [[nodiscard]] bool has_room(const Port& receiver) const;
  void overrun(const Port& receiver, Queue& queue);

  EventTimeline& timeline_;
  Interconnect& interconnect_;
  HostBandwidth& host_;
  const Device& device_;
  std::set<std::string>& notes_;
  std::map<ModuleId, Sender> senders_;
  std::map<Port, Queue> queues_;  // By receiver.
  bool is_sending_ = false;
};

}  // namespace tilesim::models::aie
