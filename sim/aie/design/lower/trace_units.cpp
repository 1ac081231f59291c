#include "sim/aie/design/lower/trace_units.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/aie/trace_events.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;

// The operations that each take one of a unit's slots. An event takes the next.
const std::map<std::string_view, unsigned> slot_counts{{"aie.trace.event", trace_slot_count},
                                                       {"aie.trace.port", 8},
                                                       {"aie.trace.combo_event", 3},
                                                       {"aie.trace.edge_event", 2}};

// The place of a word among those that may stand there.
unsigned choice(const Term& word, std::initializer_list<std::string_view> words) {
  const auto* found = std::ranges::find(words, word.text);
  if (found == words.end())
    reject(word.place, fmt::format("this must be one of: {}", fmt::join(words, ", ")));
  return found - words.begin();
}

std::int64_t slot_of(const Op& op) { return op.terms().inside("<")[0].integer(0); }

// Each is `<"NAME">` or `<CoreEventAIE2::NAME>`.
std::vector<const Term*> events_in(const Op& op) {
  std::vector<const Term*> groups = op.terms().all(Term::Kind::group);
  std::erase_if(groups, [](const Term* group) {
    return !group->is("<") || group->terms.empty() || group->terms[0].as_integer();
  });
  return groups;
}

unsigned event_in(const Op& op, ModuleId module, std::size_t index = 0) {
  const std::vector<const Term*> events = events_in(op);
  if (index >= events.size()) reject(op.place, "an event is missing");
  const Term& name = events[index]->terms.back();
  if (const auto number = event_number(module.kind, name.text)) return *number;
  exceed(name.place, fmt::format("{} has no event '{}'", to_string(module), name.text));
}

// ---- What mlir-aie's verifier asks

void verify_prefix(const Term& event, TileId tile, const Design& design) {
  constexpr std::string_view modules[] = {"ShimTile", "MemTile", "Core"};
  const bool is_npu1 = design.topology.device.architecture == npu1.architecture;
  const auto family = [&](std::string_view module) {
    return fmt::format("{}EventAIE2{}", module, is_npu1 ? "" : "P");
  };
  const std::string_view prefix = event.terms[0].text;
  if (event.terms.size() > 1 && prefix != family(modules[static_cast<unsigned>(tile.kind())]) &&
      (prefix != family("Mem") || tile.kind() != TileKind::compute))
    exceed(event.place, fmt::format("tile {} has no events of '{}'", to_string(tile), prefix));
}

void verify_events(const Op& op, std::int64_t slot, TileId tile, const Design& design) {
  std::vector<std::string_view> names;
  for (const Term* event : events_in(op)) {
    verify_prefix(*event, tile, design);
    names.push_back(event->terms.back().text);
  }
  const bool is_edge = op.name == "aie.trace.edge_event";
  if (!is_edge && op.name != "aie.trace.combo_event") return;
  if (!is_edge && slot == 2) {
    if (!std::ranges::equal(names, std::array{"COMBO_EVENT_0", "COMBO_EVENT_1"}))
      exceed(op.place, "slot 2 combines COMBO_EVENT_0 with COMBO_EVENT_1");
    return;
  }
  for (const std::string_view name : names) {
    if (name.starts_with("COMBO_EVENT") || (is_edge && name.starts_with("EDGE_DETECTION_EVENT")))
      exceed(op.place, fmt::format("'{}' is itself derived, so it cannot be used here", name));
  }
}

void verify_slots(const Op& trace, TileId tile, const Design& design) {
  std::set<std::pair<std::string_view, std::int64_t>> taken;
  std::int64_t events = 0;
  for (const Op& op : trace.region()) {
    if (!slot_counts.contains(op.name)) continue;
    const std::int64_t slot = op.name == "aie.trace.event" ? events++ : slot_of(op);
    if (slot >= slot_counts.at(op.name)) {
      exceed(op.place,
             fmt::format("a trace unit has {} slots for '{}'", slot_counts.at(op.name), op.name));
    }
    if (!taken.emplace(op.name, slot).second) exceed(op.place, "this slot is taken");
    verify_events(op, slot, tile, design);
  }
}

TracedModule::Trigger read_trigger(const Op& op, ModuleId module) {
  if (op.terms().has("broadcast") == op.terms().has("event"))
    reject(op.place, "this needs a 'broadcast' or an 'event', and not both");
  if (op.terms().has("event")) return {event_in(op, module)};
  const unsigned channel = op.terms().at("broadcast")[0].integer(0, broadcast_count - 1);
  return {broadcast_event(module.kind, channel), channel};
}

// ---- Registers

// Gathers fields into one write for each register, which comes where its first field did.
class Writes {
 public:
  std::vector<Command> commands;

  /// The field starts at that byte of the address space.
  void set(std::uint32_t byte, std::uint32_t value) {
    auto found = std::ranges::find(commands, byte & ~3U, &Command::address);
    if (found == commands.end()) found = commands.insert(found, {.address = byte & ~3U});
    found->value |= value << 8 * (byte % 4);
  }
};

// From `<0> <"A"> AND <"B">`.
void write_combo(const Op& op, ModuleId module, Writes& writes) {
  const std::int64_t slot = slot_of(op);
  for (unsigned input = 0; input < 2 && slot < 2; ++input) {
    writes.set(module.address(event_register::combo_inputs + 2 * slot + input),
               event_in(op, module, input));
  }
  writes.set(module.address(event_register::combo_control + slot),
             choice(op.terms().first(Term::Kind::word), {"AND", "AND_NOT", "OR", "OR_NOT"}));
}

// From `<0> event=<"A"> trigger=RISING`.
void write_edge(const Op& op, ModuleId module, Writes& writes) {
  const unsigned edges = 1 + choice(op.terms().at("trigger")[0], {"RISING", "FALLING", "BOTH"});
  writes.set(module.address(event_register::edge_control + 2 * slot_of(op)),
             edges << 9 | event_in(op, module));
}

// From `<0> port=DMA channel=0 direction=S2MM`.
void write_port(const Op& op, ModuleId module, Writes& writes) {
  const Terms terms = op.terms();
  const TileId tile = module.tile;
  const auto* name = std::ranges::find(bundle_names, terms.at("port")[0].text);
  const Side side = terms.at("direction")[0].text == "S2MM" ? Side::master : Side::slave;
  const SwitchPort port{static_cast<Bundle>(name - bundle_names.begin()),
                        static_cast<unsigned>(terms.at("channel")[0].integer(0, INT32_MAX))};
  if (name == bundle_names.end() || port.channel >= port_count(tile.kind(), side, port.bundle))
    exceed(op.place, fmt::format("the switch of tile {} has no such port", to_string(tile)));
  if (module.traits().port_selection == 0)
    exceed(op.place, "a tile's ports are traced by its core, and not by its memory module");
  writes.set(address_in(tile, module.traits().port_selection + slot_of(op)),
             (side == Side::master ? master_port_bit : 0) | port_number(tile.kind(), side, port));
}

}  // namespace

TracedModule read_trace(const Op& trace, const Design& design) {
  const TileId tile = design.tile(trace.terms().inside("(")[0]);
  verify_slots(trace, tile, design);
  const ModuleId usual = ModuleId::of_switch(tile);
  TracedModule traced{&trace, usual, static_cast<unsigned>(usual.kind)};
  const std::span ops = trace.region();
  if (const auto packet = std::ranges::find(ops, "aie.trace.packet", &Op::name);
      packet != ops.end()) {
    const Terms terms = packet->terms();
    if (const auto id = terms.find("id")) traced.packet_id = (*id)[0].integer(1, packet_id_mask);
    traced.packet_type = choice(terms.at("type")[0], {"core", "mem", "shimtile", "memtile"});
    if (terms.at("type")[0].text == "mem") traced.module = ModuleId::of_memory(tile);
  }
  for (const Op& op : ops) {
    if (op.name == "aie.trace.start") traced.start = read_trigger(op, traced.module);
    if (op.name == "aie.trace.stop") traced.stop = read_trigger(op, traced.module);
  }
  return traced;
}

std::vector<Command> unit_writes(const TracedModule& traced) {
  using namespace event_register;
  const ModuleId module = traced.module;
  const std::span ops = traced.op->region();
  Writes writes;
  const auto write_each = [&](std::string_view name, const auto& write) {
    for (const Op& op : ops) {
      if (op.name == name) write(op, module, writes);
    }
  };
  const auto write_packet = [&] {
    writes.set(module.address(trace_packet),
               traced.packet_type << 12 | traced.packet_id.value_or(0));
  };

  write_each("aie.trace.combo_event", write_combo);
  write_each("aie.trace.edge_event", write_edge);
  if (std::ranges::count(ops, "aie.trace.packet", &Op::name) == 0) write_packet();
  for (const Op& op : ops) {
    if (op.name == "aie.trace.packet") {
      write_packet();
    } else if (op.name == "aie.trace.start") {
      writes.set(module.address(trace_start), traced.start->event);
    } else if (op.name == "aie.trace.stop") {
      writes.set(module.address(trace_stop), traced.stop->event);
    } else if (op.name == "aie.trace.mode") {
      const unsigned mode = choice(op.terms()[0], {"Event-Time", "Event-PC", "Execution"});
      if (module.kind == ModuleKind::core) writes.set(module.address(trace_control), mode);
    } else if (!slot_counts.contains(op.name) && op.name != "aie.end") {
      op.refuse();
    }
  }
  write_each("aie.trace.port", write_port);
  std::uint32_t slot = module.address(trace_slots);
  for (const Op& op : ops) {
    if (op.name == "aie.trace.event") writes.set(slot++, event_in(op, module));
  }
  return std::move(writes.commands);
}

}  // namespace tilesim::design
