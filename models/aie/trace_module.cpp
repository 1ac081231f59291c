#include "models/aie/trace_module.hpp"

#include "models/aie/stream_output.hpp"

namespace tilesim::models::aie {
namespace {

using namespace event_register;
using Source = Event::Source;

unsigned byte_of(std::span<const std::uint32_t> words, unsigned index) {
  return words[index / 4] >> 8 * (index % 4) & 0xFF;
}

// AND, AND NOT, OR and OR NOT.
bool combine(unsigned logic, bool first, bool second) {
  second ^= (logic & 1) != 0;
  return (logic & 2) != 0 ? first || second : first && second;
}

}  // namespace

EventModule::EventModule(ModuleId id) : id(id), events_(events_of(id.kind)) { reset(); }

// ---- Its registers

void EventModule::reset() {
  unit = {};
  for (std::uint32_t offset = 0; offset < end; offset += 4)
    words_[offset / 4] = reset_value(id.traits().event_registers + offset);
  port_selection_ = {};
  lock_selection_.fill(max_lock_value);
  channel_selection_ = 0;
  uses_counters_ = false;
}

std::uint32_t EventModule::reset_value(std::uint32_t offset) const {
  const ModuleTraits& traits = id.traits();
  if (offset - traits.lock_selection < sizeof lock_selection_) return max_lock_value;
  return offset - traits.event_registers - groups < end - groups ? UINT32_MAX : 0;
}

void EventModule::write(std::uint32_t offset, std::uint32_t value, std::uint64_t cycle) {
  const ModuleTraits& traits = id.traits();
  if (const auto at = offset - traits.event_registers; at < end) {
    words_[at / 4] = value;
    if (at == timer_control && (value & timer_reset_bit) != 0) timer_origin_ = cycle;
    if (at == trace_control) unit.rearm();
  } else if (const auto at = offset - traits.port_selection; at < sizeof port_selection_) {
    port_selection_[at / 4] = value;
  } else if (const auto at = offset - traits.lock_selection; at < sizeof lock_selection_) {
    lock_selection_[at / 4] = value;
  } else if (offset == traits.channel_selection) {
    channel_selection_ = value;
  } else {
    uses_counters_ |= value != 0;
  }
}

std::optional<std::uint32_t> EventModule::status(std::uint32_t offset, std::uint64_t cycle) const {
  switch (offset - id.traits().event_registers) {
    case trace_status: return static_cast<unsigned>(unit.state()) << 8;
    case timer: return static_cast<std::uint32_t>(cycle - timer_origin_);
    case timer + 4: return (cycle - timer_origin_) >> 32;
    default: return std::nullopt;
  }
}

unsigned EventModule::event_at(std::uint32_t offset, unsigned byte) const {
  return byte_of(words_, offset + byte) & id.traits().event_mask;
}

// Only cores have others than event-time, which is 0.
unsigned EventModule::mode() const {
  return id.kind == ModuleKind::core ? word(trace_control) & trace_mode_mask : 0;
}

bool EventModule::awaits_first_start() const {
  return mode() == 0 && event_at(trace_start) != 0 && !unit.has_started();
}

std::uint32_t EventModule::packet_header(unsigned first_column) const {
  const std::uint32_t fields = word(trace_packet);
  return PacketHeader{
      fields & packet_id_mask, fields >> 12 & 7, {first_column + id.tile.column, id.tile.row}}
      .word();
}

std::vector<unsigned> EventModule::named_events(bool with_trace) const {
  std::vector<unsigned> named{event_at(timer_reset), event_at(edge_control, 0),
                              event_at(edge_control, 2)};
  const auto add = [&](std::uint32_t offset, unsigned count, unsigned stride) {
    for (unsigned index = 0; index < count; ++index)
      named.push_back(event_at(offset, index * stride));
  };
  add(event_register::broadcasts, broadcast_count, 4);
  add(combo_inputs, 4, 1);
  if (with_trace) {
    add(trace_start, 2, 1);
    add(trace_slots, trace_slot_count, 1);
  }
  return named;
}

bool EventModule::listens_to(std::span<const unsigned> events) const {
  return std::ranges::any_of(
      named_events(unit.state() != TraceUnit::State::overrun), [&](unsigned named) {
        return std::ranges::any_of(
            events, [&](unsigned event) { return event - named <= events_[named].members; });
      });
}

void EventModule::add_unmodelled(std::set<std::string>& names) const {
  for (const unsigned number : named_events(true)) {
    const Event& event = events_[number];
    if (event.source != Source::unmodelled) continue;
    names.insert(event.name.empty() ? "event " + std::to_string(number) : event.name);
  }
  constexpr std::array modes{"", "Event-PC mode", "Execution mode", "trace mode 3"};
  if (mode() != 0) names.insert(modes[mode()]);
  if (uses_counters_) names.insert("performance counters");
  for (std::uint32_t offset = broadcast_blocks; offset < trace_control; offset += 16) {
    if (word(offset) != 0) names.insert("the blocking of broadcasts");
  }
}

// ---- Its events

bool EventModule::evaluate(std::uint64_t cycle) {
  evaluate_combos();
  evaluate_edges();
  broadcasts_ = 0;
  for (unsigned channel = 0; channel < broadcast_count; ++channel)
    broadcasts_ |= is_asserted(event_at(event_register::broadcasts, 4 * channel)) << channel;

  // The other modes record the program counter, and we have none.
  TraceUnit::Inputs inputs{0, mode() == 0 && is_asserted(event_at(trace_start)),
                           is_asserted(event_at(trace_stop))};
  for (unsigned slot = 0; slot < trace_slot_count; ++slot)
    inputs.slots |= is_asserted(event_at(trace_slots, slot)) << slot;
  unit.sample(inputs, cycle, cycle - timer_origin_);

  if (is_asserted(event_at(timer_reset))) timer_origin_ = cycle;
  return edges_[0] || edges_[1];
}

void EventModule::evaluate_combos() {
  const auto logic = [&](unsigned combo) { return byte_of(words_, combo_control + combo); };
  for (const unsigned combo : {0, 1}) {
    combos_[combo] = combine(logic(combo), is_asserted(event_at(combo_inputs, 2 * combo)),
                             is_asserted(event_at(combo_inputs, 2 * combo + 1)));
  }
  combos_[2] = combine(logic(2), combos_[0], combos_[1]);
}

void EventModule::evaluate_edges() {
  constexpr unsigned rising_bit = 2, falling_bit = 4;
  for (const unsigned edge : {0, 1}) {
    const bool input = is_asserted(event_at(edge_control, 2 * edge));
    const unsigned triggers = byte_of(words_, edge_control + 2 * edge + 1);
    edges_[edge] = input != std::exchange(edge_inputs_[edge], input) &&
                   (triggers & (input ? rising_bit : falling_bit)) != 0;
  }
}

bool EventModule::is_derived(unsigned event) const {
  switch (const unsigned index = events_[event].index; events_[event].source) {
    case Source::unmodelled:
    case Source::signal: return false;
    case Source::always: return true;
    case Source::group: return is_any_asserted(event);
    case Source::combo: return combos_[index];
    case Source::edge: return edges_[index];
    case Source::channel: return is_channel_asserted(index);
    case Source::lock: return is_lock_asserted(index);
    case Source::port: return is_port_asserted(index);
  }
  return false;
}

bool EventModule::is_any_asserted(unsigned group) const {
  const std::uint32_t enabled = word(groups + 4 * events_[group].index);
  for (unsigned member = 0; member < events_[group].members; ++member) {
    if ((enabled >> member & 1) != 0 && is_asserted(group + 1 + member)) return true;
  }
  return false;
}

// A memory tile has events for only two channels each way, and a register picks them.
bool EventModule::is_channel_asserted(unsigned index) const {
  const unsigned channel = id.kind == ModuleKind::memory_tile
                               ? byte_of({&channel_selection_, 1}, index % 4) & 7
                               : index % 2;
  const Port port{id.tile, static_cast<Direction>(index / 2 % 2), channel};
  return channel < id.tile.traits().channels &&
         is_raised(Signal::channel(channel_number(port), static_cast<ChannelEvent>(index / 4)));
}

bool EventModule::is_lock_asserted(unsigned index) const {
  const std::uint32_t selection = lock_selection_[index / 4];
  const auto what = static_cast<LockEvent>(index % 4);
  const Signal signal = Signal::lock((selection >> 16) % id.tile.traits().locks, what);
  if (what != LockEvent::equal_to_value) return is_raised(signal);
  return std::cmp_equal(counts_[signal.index], selection & max_lock_value);
}

bool EventModule::is_port_asserted(unsigned index) const {
  const unsigned selection = byte_of(port_selection_, index / 4);
  const Side side = (selection & master_port_bit) != 0 ? Side::master : Side::slave;
  const auto is = [&](PortEvent what) {
    return is_raised(Signal::port(side, selection % master_port_bit, what));
  };
  switch (const auto what = static_cast<PortEvent>(index % 4)) {
    case PortEvent::idle: return !is(PortEvent::running) && !is(PortEvent::stalled);
    case PortEvent::stalled: return !is(PortEvent::running) && is(PortEvent::stalled);
    default: return is(what);
  }
}

}  // namespace tilesim::models::aie
