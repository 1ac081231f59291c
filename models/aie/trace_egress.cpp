#include "models/aie/trace_egress.hpp"

#include "models/aie/timing.hpp"

namespace tilesim::models::aie {
namespace {

// Units overrun once so many packets have waited for so long. Both figures are assumed: they give a
// shim's task the time to start.
constexpr std::size_t longest_queue = 8;
constexpr std::uint64_t longest_wait = 8192;

// Headers name the column of the chip, where npu1 has one to the west of those that designs use.
unsigned first_column(const Device& device) {
  return device.architecture == npu1.architecture ? 1 : 0;
}

}  // namespace

TraceEgress::Sender::Sender(EventTimeline& timeline, Interconnect& interconnect,
                            HostBandwidth& host, const Port& port)
    : bandwidth(interconnect.timing.stream_words_per_cycle, host, sleeper),
      output(interconnect, port, sleeper, activity, &bandwidth),
      probe(timeline, interconnect, port, activity) {}

void TraceEgress::take(EventModule& module) {
  if (std::exchange(module.unit.frames.has_synced, false)) {
    notes_.insert("the trace of " + to_string(module.id) + " has no event for over " +
                  std::to_string(FrameWriter::longest_gap) +
                  " cycles; mlir-aie's parser skips the sync frames that count those, so its "
                  "times come out short");
  }
  Packet packet{&module, {module.packet_header(first_column(device_))}};
  const unsigned id = PacketHeader::from_word(packet.words[0]).id;
  const Path path = interconnect_.switches.trace(module.id.trace_port(), id);
  const auto is_there = [&](const Path::End& end) {
    return interconnect_.inputs.contains(end.port);
  };
  if (path.is_broken || !std::ranges::all_of(path.ends, is_there)) {
    notes_.insert("the trace of " + to_string(module.id) +
                  " is lost, as no flow routes its packets, whose id is " + std::to_string(id));
    return module.unit.overrun();
  }
  Queue& queue = queues_[path.ends.front().port];
  if (queue.packets.empty()) queue.last_moved = present_cycle();
  for (const TracePayload& payload : std::exchange(module.unit.frames.packets, {})) {
    std::ranges::copy(payload, packet.words.begin() + 1);
    queue.packets.push_back(packet);
  }
}

// A packet sets out only if it can arrive, so that a full buffer holds up no other flow.
bool TraceEgress::has_room(const Port& receiver) const {
  const StreamInput& input = *interconnect_.inputs.at(receiver);
  if (receiver.tile.kind() == TileKind::shim) return input.wanted() != 0;
  return input.room(interconnect_.timing.dma_fifo_words) >= Packet{}.words.size();
}

void TraceEgress::send() {
  for (auto& [receiver, queue] : queues_) {
    while (!queue.packets.empty() && has_room(receiver)) {
      const Packet packet = queue.packets.front();
      queue.packets.pop_front();
      const ModuleId id = packet.from->id;
      Sender& sender =
          senders_.try_emplace(id, timeline_, interconnect_, host_, id.trace_port()).first->second;
      is_sending_ = true;
      sender.sleeper.run(sender.output.send(packet.words, true));
      is_sending_ = false;
      queue.last_moved = present_cycle();
    }
    if (queue.packets.size() > longest_queue && present_cycle() - queue.last_moved > longest_wait)
      overrun(receiver, queue);
  }
}

bool TraceEgress::is_empty() const {
  return !is_sending_ &&
         std::ranges::all_of(queues_, [](const auto& each) { return each.second.packets.empty(); });
}

void TraceEgress::overrun_all() {
  for (auto& [receiver, queue] : queues_) {
    if (!queue.packets.empty()) overrun(receiver, queue);
  }
}

void TraceEgress::overrun(const Port& receiver, Queue& queue) {
  notes_.insert("the trace is cut short, as " + to_string(receiver) +
                " takes no more of it: its buffer is full, or it has no task");
  for (const Packet& packet : std::exchange(queue.packets, {})) packet.from->unit.overrun();
}

}  // namespace tilesim::models::aie
