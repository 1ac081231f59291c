#include "models/aie/trace_timeline.hpp"

namespace tilesim::models::aie {
namespace {

// On npu1, xdna-emu measured about 2 cycles for each row that a broadcast crosses, and 4 a column.
// In a trace of mlir-aie's, a memory module starts 2 cycles after its core.
unsigned broadcast_delay(ModuleId from, ModuleId to) {
  const auto [columns, rows] = distance(from.tile, to.tile);
  const bool is_memory = from.kind == ModuleKind::memory || to.kind == ModuleKind::memory;
  return 2 * rows + 4 * columns + (is_memory ? 2 : 0);
}

// Enough for an event to cross the array and come back. Events that go on causing one another for
// longer are not waited for, or the array would never be at rest.
constexpr unsigned aftermath_cycles = 128;

// By the place of each BundleBit.
const std::array<unsigned, 4>& bundle_events() {
  const auto number = [](const char* name) { return *event_number(ModuleKind::core, name); };
  static const std::array events{number("INSTR_VECTOR"), number("INSTR_LOAD"),
                                 number("INSTR_STORE"), number("MEMORY_STALL")};
  return events;
}

}  // namespace

EventTimeline::EventTimeline(const Device& device) {
  for (unsigned column = 0; column < device.columns; ++column) {
    for (unsigned row = 0; row < array_rows; ++row) {
      for (const ModuleId id :
           {ModuleId::of_switch({column, row}), ModuleId::of_memory({column, row})})
        modules_.try_emplace(id, id);
    }
  }
}

// ---- Booking

void EventTimeline::use(ModuleId id) {
  EventModule& module = (*this)[id];
  if (!std::exchange(module.is_used, true)) used_.push_back(&module);
}

void EventTimeline::extend(std::uint64_t cycle) {
  if (cycle + aftermath_cycles <= end_) return;
  end_ = cycle + aftermath_cycles;
  on_extension();
}

void EventTimeline::change(EventModule& module, Signal signal, int step, std::uint64_t cycle) {
  changes_.add(cycle, {&module, signal, step});
  extend(cycle);
}

std::uint64_t EventTimeline::run_port(EventModule& module, Signal running, std::uint64_t begin,
                                      std::uint64_t cycles) {
  std::uint64_t& busy_until = ports_busy_until_[{&module, running.index}];
  begin = std::max(begin, busy_until);
  raise(module, running, begin, cycles);
  return busy_until = begin + cycles;
}

void EventTimeline::issue(EventModule& core, std::span<const std::uint8_t> bundles,
                          std::uint64_t cycle) {
  if (!core.is_used) return;
  std::deque<Loop>& loops = loops_[&core];
  const bool goes_round = !loops.empty() && loops.back().bundles.data() == bundles.data() &&
                          loops.back().cycle + loops.back().passes * bundles.size() == cycle;
  if (!goes_round) loops.push_back({cycle, bundles, 0});
  ++loops.back().passes;
  extend(cycle + bundles.size());
}

void EventTimeline::write(std::uint32_t address, std::uint32_t value, std::uint64_t cycle) {
  const ModuleId id = ModuleId::at(address);
  use(id);
  writes_.push_back({cycle, address, value});
  extend(cycle);
  if (address == id.address(event_register::generate))
    raise((*this)[id], Signal::event(value & id.traits().event_mask), cycle);
}

void EventTimeline::reset(std::uint64_t cycle) {
  writes_.push_back({cycle, std::nullopt, 0});
  extend(cycle);
}

// ---- Playing

void EventTimeline::play_until(std::uint64_t watermark) {
  while (played_until_ < watermark)
    play_slice(std::min(watermark, played_until_ + Calendar<Change>::reach / 2));
}

void EventTimeline::play_slice(std::uint64_t end) {
  for (auto& [core, loops] : loops_) unroll(*core, loops, end);
  while (true) {
    const std::uint64_t next =
        changes_.advance(writes_.empty() ? end : std::min(end, writes_.front().cycle));
    if (next == end) break;
    play(next);
  }
  played_until_ = end;
  for (EventModule* module : used_) {
    module->unit.record_until(end);
    if (!module->unit.frames.packets.empty()) on_packets(*module);
  }
}

// A kernel's bundles far outnumber all other changes, so they are dropped unless they are wanted.
void EventTimeline::unroll(EventModule& core, std::deque<Loop>& loops, std::uint64_t watermark) {
  const std::span events = bundle_events();
  const bool is_wanted = !loops.empty() && (!writes_.empty() || core.listens_to(events));
  while (!loops.empty()) {
    auto& [cycle, bundles, passes] = loops.front();
    if (cycle + (is_wanted ? 1 : bundles.size()) > watermark) return;
    for (unsigned at = 0, before = 0; is_wanted && at <= bundles.size(); ++at) {
      const unsigned now = at < bundles.size() ? bundles[at] : 0;
      for (unsigned bit = 0; (now ^ before) >> bit != 0; ++bit) {
        const int step = static_cast<int>(now >> bit & 1) - static_cast<int>(before >> bit & 1);
        if (step != 0) changes_.add(cycle + at, {&core, Signal::event(events[bit]), step});
      }
      before = now;
    }
    cycle += bundles.size();
    if (--passes == 0) loops.pop_front();
  }
}

void EventTimeline::play(std::uint64_t cycle) {
  touched_.clear();
  changes_.take([&](const Change& change) {
    change.module->change(change.signal, change.step);
    touch(*change.module);
  });
  for (; !writes_.empty() && writes_.front().cycle == cycle; writes_.pop_front())
    apply(writes_.front());
  for (EventModule* module : touched_) evaluate(*module, cycle);
}

void EventTimeline::touch(EventModule& module) {
  if (module.is_used && std::ranges::count(touched_, &module) == 0) touched_.push_back(&module);
}

void EventTimeline::apply(const Write& write) {
  if (write.address) {
    EventModule& module = (*this)[ModuleId::at(*write.address)];
    module.write(*write.address & tile_offset_mask, write.value, write.cycle);
    return touch(module);
  }
  for (auto& [id, module] : modules_) {
    module.reset();
    touch(module);
  }
}

void EventTimeline::evaluate(EventModule& module, std::uint64_t cycle) {
  const unsigned before = module.broadcasts();
  if (module.evaluate(cycle)) changes_.add(cycle + 1, {&module, Signal::event(0), 0});
  if (!module.unit.frames.packets.empty()) on_packets(module);

  const unsigned changed = before ^ module.broadcasts();
  for (unsigned channel = 0; changed >> channel != 0; ++channel) {
    if ((changed >> channel & 1) == 0) continue;
    for (auto& [id, other] : modules_) {
      if (id == module.id) continue;
      changes_.add(cycle + broadcast_delay(module.id, id),
                   {&other, Signal::event(broadcast_event(id.kind, channel)),
                    (before >> channel & 1) != 0 ? -1 : 1});
    }
  }
}

}  // namespace tilesim::models::aie
