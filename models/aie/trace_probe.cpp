#include "models/aie/trace_probe.hpp"

#include "models/aie/timing.hpp"

namespace tilesim::models::aie {
namespace {

using State = Activity::State;
using Pulse = Activity::Pulse;

Signal core_event(const char* name) { return Signal::event(*event_number(ModuleKind::core, name)); }

Signal core_signal(State state) {
  static const std::map<State, Signal> signals{{State::busy, core_event("ACTIVE")},
                                               {State::lock, core_event("LOCK_STALL")},
                                               {State::stream, core_event("STREAM_STALL")},
                                               {State::cascade, core_event("CASCADE_STALL")},
                                               {State::idle, core_event("DISABLED")}};
  return signals.at(state);
}

Signal core_signal(Pulse what) {
  static const std::map<Pulse, Signal> signals{
      {Pulse::event0, core_event("INSTR_EVENT_0")},
      {Pulse::event1, core_event("INSTR_EVENT_1")},
      {Pulse::stream_get, core_event("INSTR_STREAM_GET")},
      {Pulse::stream_put, core_event("INSTR_STREAM_PUT")},
      {Pulse::cascade_get, core_event("INSTR_CASCADE_GET")},
      {Pulse::cascade_put, core_event("INSTR_CASCADE_PUT")},
      {Pulse::lock_acquire, core_event("INSTR_LOCK_ACQUIRE_REQ")},
      {Pulse::lock_release, core_event("INSTR_LOCK_RELEASE_REQ")}};
  return signals.at(what);
}

}  // namespace

TraceProbe::TraceProbe(EventTimeline& timeline, Interconnect& interconnect, const Port& port,
                       Activity& activity)
    : timeline_(timeline),
      interconnect_(interconnect),
      port_(port),
      activity_(activity),
      module_(timeline[port.is_dma() ? ModuleId::of_memory(port.tile)
                                     : ModuleId::of_switch(port.tile)]),
      state_(activity.state) {
  activity.probe = this;
  show(state_, 1, present_cycle());
}

// ---- States and instructions

void TraceProbe::enter(State next, std::uint64_t cycle) {
  if (next == state_) return;
  show(std::exchange(state_, next), -1, cycle);
  show(next, 1, cycle);
  if (next == State::starting)
    timeline_.raise(module_, Signal::channel(channel_number(port_), ChannelEvent::start_task),
                    cycle);
}

void TraceProbe::show(State state, int step, std::uint64_t cycle) {
  if (port_.is_core) {
    timeline_.change(module_, core_signal(state), step, cycle);
    // A core that stalls is still active.
    if (state != State::busy && state != State::idle)
      timeline_.change(module_, core_signal(State::busy), step, cycle);
  } else if (port_.is_dma() && (state == State::lock || state == State::stream)) {
    const auto what =
        state == State::lock ? ChannelEvent::stalled_lock : ChannelEvent::stalled_stream;
    timeline_.change(module_, Signal::channel(channel_number(port_), what), step, cycle);
  }

  if (state != State::stream) return;
  if (step > 0) stalled_ = activity_.is_sending ? taps() : std::vector<Tap>();
  for (const Tap& tap : stalled_)
    timeline_.change(*tap.module, tap.signal(PortEvent::stalled), step, cycle + tap.delay);
}

void TraceProbe::pulse(Pulse what, std::uint64_t cycle) {
  last_pulse_ = cycle;
  const auto finished =
      what == Pulse::finished_task ? ChannelEvent::finished_task : ChannelEvent::finished_bd;
  timeline_.raise(
      module_, port_.is_core ? core_signal(what) : Signal::channel(channel_number(port_), finished),
      cycle);
}

void TraceProbe::issue(std::span<const std::uint8_t> bundles, std::uint64_t cycle) {
  timeline_.issue(module_, bundles, cycle);
}

// ---- Locks

void TraceProbe::acquired(LockId lock, int request) {
  use_lock(lock, request < 0 ? LockEvent::acquired_at_least : LockEvent::acquired_equal,
           std::min(request, 0));
}

void TraceProbe::released(LockId lock, int amount) { use_lock(lock, LockEvent::released, amount); }

void TraceProbe::use_lock(LockId lock, LockEvent what, int step) {
  // An actor that need not wait takes its lock a little ahead of its own time.
  const std::uint64_t cycle = std::max({present_cycle(), activity_.since, last_pulse_});
  EventModule& owner = timeline_[ModuleId::of_memory(lock.tile)];
  timeline_.raise(owner, Signal::lock(lock.index, what), cycle);
  timeline_.change(owner, Signal::lock(lock.index, LockEvent::equal_to_value), step, cycle);
  // Even then it stalls a core, as a device's traces show.
  if (port_.is_core)
    timeline_.raise(module_, core_signal(State::lock), cycle, interconnect_.timing.lock);
}

// ---- Ports

void TraceProbe::begin_packet(unsigned id) {
  packet_id_ = id;
  sends_header_ = true;
}

// Words that are spread thinly over their time are shown together, at its end.
void TraceProbe::send(std::uint32_t words, std::uint64_t begin, std::uint64_t end,
                      bool ends_packet) {
  if (words == 0) return;
  const unsigned rate = interconnect_.timing.stream_words_per_cycle;
  const std::uint64_t cycles = (words + rate - 1) / rate;
  begin = std::max(begin + cycles, end) - cycles;
  for (const Tap& tap : taps()) {
    if (sends_header_ && tap.is_past_header) continue;
    const std::uint64_t done =
        timeline_.run_port(*tap.module, tap.signal(PortEvent::running), begin + tap.delay, cycles);
    if (ends_packet) timeline_.raise(*tap.module, tap.signal(PortEvent::last), done - 1);
  }
  sends_header_ = false;
  if (ends_packet) packet_id_.reset();
}

// The ports on its present path that a module may be watching.
const std::vector<TraceProbe::Tap>& TraceProbe::taps() {
  const std::uint64_t version = interconnect_.generation + timeline_.used().size();
  if (std::exchange(taps_version_, version) != version) taps_.clear();
  const auto [found, is_new] = taps_.try_emplace(packet_id_);
  if (!is_new) return found->second;

  Port source = port_;
  source.direction = Direction::mm2s;
  const Path path = interconnect_.switches.trace(source, packet_id_);
  std::set<std::tuple<TileId, Side, SwitchPort>> ports{
      {source.tile, Side::slave, switch_port(source)}};
  for (const auto& [tile, slave, master] : path.crossings)
    ports.insert({{tile, Side::slave, slave}, {tile, Side::master, master}});

  const Timing& timing = interconnect_.timing;
  for (const auto& [tile, side, port] : ports) {
    const ModuleId id = ModuleId::of_switch(tile);
    if (!timeline_[id].is_used) continue;
    const auto [columns, rows] = distance(source.tile, tile);
    const bool is_master = side == Side::master;
    const auto drops_header = [&](const Path::End& end) {
      return is_master && end.drops_header && end.port.tile == tile &&
             switch_port(end.port) == port;
    };
    found->second.push_back(
        {&timeline_[id], side, port_number(tile.kind(), side, port),
         (columns + rows) * timing.switch_hop + (is_master ? timing.switch_exit : 0),
         std::ranges::any_of(path.ends, drops_header)});
  }
  return found->second;
}

}  // namespace tilesim::models::aie
