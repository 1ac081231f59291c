#include "models/aie/trace_network.hpp"

#include "models/aie/array.hpp"

namespace tilesim::models::aie {
namespace {

using Kind = Register::Kind;

// How far the trace units usually lag. It delays their packets, and changes no word in them.
constexpr std::uint64_t batch_cycles = 256;

std::optional<ModuleId> traced_by(TileId tile, unsigned switch_word) {
  const auto port = numbered_port(tile.kind(), Side::slave, switch_word - first_slave_word);
  if (!port || port->bundle != Bundle::trace) return std::nullopt;
  return port->channel == 0 ? ModuleId::of_switch(tile) : ModuleId::of_memory(tile);
}

std::string listed(const std::set<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list.append(list.empty() ? "" : ", ").append(name);
  return list;
}

}  // namespace

TraceNetwork::TraceNetwork(const sc_core::sc_module_name& name, Array& array)
    : sc_module(name), array_(array) {
  SC_HAS_PROCESS(TraceNetwork);
  SC_THREAD(serve);
}

EventTimeline& TraceNetwork::timeline() {
  if (timeline_) return *timeline_;
  const Device& device = array_.topology.device;
  timeline_.emplace(device);
  egress_.emplace(*timeline_, array_.interconnect, array_.host, device, outcome_.notes);
  timeline_->on_packets = [this](EventModule& module) { egress_->take(module); };
  timeline_->on_extension = [this] {
    if (std::exchange(is_asleep_, false)) extended_.notify(sc_core::SC_ZERO_TIME);
  };
  array_.for_each_actor([&](const Port& port, Activity& activity, const StreamOutput& output) {
    probes_.emplace_back(*timeline_, array_.interconnect, port, activity);
    outputs_.push_back(&output);
  });
  for (const TileId tile : array_.topology.tiles) {
    for (const Lock& lock : array_.find(tile)->locks) add_to_lock(lock.id(), lock.value());
  }
  return *timeline_;
}

// ---- Its thread

// It sleeps whenever the array does, so that a deadlock still shows.
void TraceNetwork::serve() {
  while (true) {
    is_asleep_ = !timeline_ || timeline_->is_over();
    if (is_asleep_) sc_core::wait(extended_);
    spend(batch_cycles);
    catch_up();
    egress_->send();
  }
}

void TraceNetwork::catch_up() {
  std::uint64_t watermark = present_cycle();
  for (const StreamOutput* output : outputs_)
    watermark = std::min(watermark, output->booked_until());
  timeline_->play_until(watermark);
}

// ---- Registers

std::uint32_t TraceNetwork::read(std::uint32_t address) {
  const EventModule& module = timeline()[ModuleId::at(address)];
  const std::uint32_t offset = address & tile_offset_mask;
  if (module.status(offset, 0)) {
    catch_up();
    return *module.status(offset, present_cycle());
  }
  const auto found = written_.find(address);
  return found == written_.end() ? module.reset_value(offset) : found->second;
}

void TraceNetwork::observe(std::uint32_t address, Register at, std::uint32_t value) {
  const TileId id = tile_at(address);
  if (at.kind == Kind::trace) {
    written_[address] = value;
    timeline().write(address, value, present_cycle());
  } else if (at.kind == Kind::stream_switch) {
    // Cores run ahead, so they must be watched from before the sequence sets up the units.
    if (const auto module = traced_by(id, at.index); module && value != 0) timeline().use(*module);
  } else if (!timeline_ || array_.find(id) == nullptr) {
    return;
  } else if (at.kind == Kind::lock) {
    const Lock& lock = array_.find(id)->locks[at.index];
    add_to_lock(lock.id(), static_cast<int>(value & max_lock_value) - lock.value());
  } else if (at.kind == Kind::queue && id.kind() == TileKind::shim && feeds(channel_at(address))) {
    note_task(channel_at(address), Task::from_word(value, id.kind()));
  }
}

void TraceNetwork::reset() {
  if (!timeline_) return;
  const std::uint64_t begin = present_cycle();
  const auto has_drained = [&] {
    return timeline_->played_until() > begin + batch_cycles && egress_->is_empty();
  };
  timeline_->extend(begin + batch_cycles);
  while (!has_drained() && present_cycle() < begin + 8 * batch_cycles) spend(batch_cycles / 4);
  egress_->overrun_all();
  note_units();
  written_.clear();
  timeline_->reset(present_cycle());
  for (const TileId tile : array_.topology.tiles) {
    for (const Lock& lock : array_.find(tile)->locks) add_to_lock(lock.id(), -lock.value());
  }
}

void TraceNetwork::add_to_lock(LockId lock, int step) {
  if (step == 0) return;
  timeline_->change((*timeline_)[ModuleId::of_memory(lock.tile)],
                    Signal::lock(lock.index, LockEvent::equal_to_value), step, present_cycle());
}

// ---- The host's buffers

bool TraceNetwork::feeds(const Port& receiver) {
  if (!timeline_) return false;
  Interconnect& interconnect = array_.interconnect;
  if (std::exchange(receivers_generation_, interconnect.generation) != interconnect.generation) {
    receivers_.clear();
    for (const EventModule* module : timeline_->used()) {
      for (unsigned id = 0; id <= packet_id_mask; ++id) {
        for (const Path::End& end : interconnect.switches.trace(module->id.trace_port(), id).ends)
          receivers_.insert(end.port);
      }
    }
  }
  return receivers_.contains(receiver);
}

void TraceNetwork::note_task(const Port& receiver, Task task) {
  const ArrayTile& tile = *array_.find(receiver.tile);
  for (const unsigned id : tile.chain_from(task.first).ids) {
    const Descriptor descriptor = tile.descriptor(id);
    outcome_.buffers.insert(
        {std::uint64_t{descriptor.buffer_offset_high} << 32 | (descriptor.buffer_offset & ~3U),
         std::uint64_t{4} * descriptor.buffer_length});
  }
  if (const auto [moved, expected] = array_.channel(receiver).state().descriptor; moved != 0) {
    outcome_.notes.insert(
        "an earlier trace has not filled its buffer, so a later one starts where that stopped, as "
        "on a device, and at the buffer's end goes on from its start");
  }
}

void TraceNetwork::note_stray_words(const Port& receiver) {
  outcome_.notes.insert(
      "the trace is dropped, as " + to_string(receiver) +
      " writes it outside the host's buffers; a device would write over whatever lies there");
}

// ---- The end of a dispatch

void TraceNetwork::run_on(std::uint64_t cycles) {
  if (timeline_) timeline_->extend(present_cycle() + cycles);
}

void TraceNetwork::note_units() {
  std::set<std::string> unmodelled, unstarted, unstopped;
  for (const EventModule* module : timeline_->used()) {
    module->add_unmodelled(unmodelled);
    if (module->awaits_first_start()) unstarted.insert(to_string(module->id));
    if (module->unit.state() == TraceUnit::State::running) unstopped.insert(to_string(module->id));
  }
  const auto note = [&](const char* what, const std::set<std::string>& names) {
    if (!names.empty()) outcome_.notes.insert(what + listed(names));
  };
  note("the trace leaves out what is not modelled: ", unmodelled);
  note("no start event comes for the trace of ", unstarted);
  note("no stop event flushes the last packet of the trace of ", unstopped);
}

TraceOutcome TraceNetwork::end_dispatch() {
  if (!timeline_) return {};
  egress_->overrun_all();
  note_units();
  return {outcome_.buffers, std::exchange(outcome_.notes, {})};
}

}  // namespace tilesim::models::aie
