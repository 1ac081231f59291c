#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/readers.hpp"
#include "sim/aie/design/lower/walk.hpp"

// Trace units are not run. But their flows take ports, and a design that sets one up wrongly does
// not build.
namespace tilesim::design {
namespace {

// The operations that each take one of a unit's slots. An event takes the next.
const std::map<std::string_view, unsigned> slot_counts{{"aie.trace.event", 8},
                                                       {"aie.trace.port", 8},
                                                       {"aie.trace.combo_event", 3},
                                                       {"aie.trace.edge_event", 2}};

// Each is `<"NAME">` or `<CoreEventAIE2::NAME>`, whose prefix must suit the tile.
std::vector<std::string_view> events_of(const Op& op, TileId tile, const Design& design) {
  constexpr std::string_view modules[] = {"ShimTile", "MemTile", "Core"};
  const bool is_npu1 = design.topology.device.architecture == models::aie::npu1.architecture;
  const auto family = [&](std::string_view module) {
    return fmt::format("{}EventAIE2{}", module, is_npu1 ? "" : "P");
  };
  std::vector<std::string_view> names;
  for (const Term* group : op.terms().all(Term::Kind::group)) {
    if (!group->is("<") || group->terms.empty() || group->terms[0].as_integer()) continue;
    const std::string_view prefix = group->terms[0].text;
    if (group->terms.size() > 1 && prefix != family(modules[static_cast<unsigned>(tile.kind())]) &&
        (prefix != family("Mem") || tile.kind() != TileKind::compute))
      exceed(group->place, fmt::format("tile {} has no events of '{}'", to_string(tile), prefix));
    names.push_back(group->terms.back().text);
  }
  return names;
}

void verify_events(const Op& op, std::int64_t slot, std::span<const std::string_view> names) {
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

// From `port=DMA channel=0 direction=S2MM`.
void verify_port(const Op& op, TileId tile) {
  using namespace models::aie;
  const Terms terms = op.terms();
  const auto* name = std::ranges::find(bundle_names, terms.at("port")[0].text);
  const Side side = terms.at("direction")[0].text == "S2MM" ? Side::master : Side::slave;
  if (name == bundle_names.end() ||
      terms.at("channel")[0].integer(0) >=
          port_count(tile.kind(), side, static_cast<Bundle>(name - bundle_names.begin())))
    exceed(op.place, fmt::format("the switch of tile {} has no such port", to_string(tile)));
}

void verify_unit(const Op& trace, TileId tile, const Design& design) {
  std::set<std::pair<std::string_view, std::int64_t>> taken;
  std::int64_t events = 0;
  for (const Op& op : trace.region()) {
    if ((op.name == "aie.trace.start" || op.name == "aie.trace.stop") &&
        op.terms().has("broadcast") == op.terms().has("event"))
      reject(op.place, "this needs a 'broadcast' or an 'event', and not both");
    if (!slot_counts.contains(op.name)) continue;
    const std::int64_t slot =
        op.name == "aie.trace.event" ? events++ : op.terms().inside("<")[0].integer(0);
    if (slot >= slot_counts.at(op.name)) {
      exceed(op.place,
             fmt::format("a trace unit has {} slots for '{}'", slot_counts.at(op.name), op.name));
    }
    if (!taken.emplace(op.name, slot).second) exceed(op.place, "this slot is taken");
    if (op.name == "aie.trace.port") verify_port(op, tile);
    verify_events(op, slot, events_of(op, tile, design));
  }
}

// Where the packets of all units go: S2MM 1 of a shim, or else 0.
Port read_egress(const Op& host, const Design& design) {
  if (host.number("buffer_size") == 0) reject(host.place, "the trace needs a buffer");
  if (const auto routing = host.attribute("routing");
      routing && (*routing)[0].text != "single" && (*routing)[0].as_integer() != 0)
    reject(routing->place(), "a trace's 'routing' can only be 'single'");
  const auto column = host.number("egress_shim_col", design.topology.device.columns - 1);
  const TileId shim{static_cast<unsigned>(column.value_or(0)), 0};
  for (const unsigned channel : {1, 0}) {
    const Port port{shim, Direction::s2mm, channel};
    if (!design.channel_names.contains(port) &&
        std::ranges::count(design.topology.routes, port, &models::aie::Route::to) == 0)
      return port;
  }
  exceed(host.place,
         fmt::format("tile {} has no S2MM channel left for the trace", to_string(shim)));
}

struct Unit {
  const Op* op;
  Port port;
  std::optional<unsigned> packet_id = {};
};

Unit read_unit(const Op& trace, const Design& design) {
  const TileId tile = design.tile(trace.terms().inside("(")[0]);
  verify_unit(trace, tile, design);
  Unit unit{&trace, {tile, Direction::mm2s, 0, false, models::aie::Bundle::trace}};
  for (const Op& op : trace.region()) {
    if (op.name != "aie.trace.packet") continue;
    if (const auto id = op.terms().find("id"))
      unit.packet_id = (*id)[0].integer(1, models::aie::packet_id_mask);
    if (op.terms().has("type") && op.terms().at("type")[0].text == "mem") unit.port.channel = 1;
  }
  return unit;
}

void route_units(std::vector<Unit>& units, const Port& egress, Design& design) {
  for (Unit& unit : units) {
    const Place& place = unit.op->place;
    for (const std::string_view name : {"aie.trace.start", "aie.trace.stop"}) {
      if (std::ranges::count(unit.op->region(), name, &Op::name) == 0)
        reject(place, fmt::format("this trace needs an '{}'", name));
    }
    for (unsigned id = 1; !unit.packet_id; ++id) {
      if (id > models::aie::packet_id_mask) exceed(place, "no packet id is left for this trace");
      if (std::ranges::count(units, id, &Unit::packet_id) == 0) unit.packet_id = id;
    }
    if (std::ranges::count(units, unit.port, &Unit::port) > 1)
      exceed(place,
             fmt::format("another trace has this unit of tile {}", to_string(unit.port.tile)));
    if (std::ranges::count(units, unit.packet_id, &Unit::packet_id) > 1)
      exceed(place, "another trace has this one's packet id");
    add_route({unit.port, egress, unit.packet_id, true}, place, design);
  }
  design.topology.tiles.insert(egress.tile);
}

}  // namespace

void read_traces(Design& design) {
  std::vector<Unit> units;
  for (const Op& op : design.op->region()) {
    if (op.name == "aie.trace") units.push_back(read_unit(op, design));
  }
  // Older text has no host's configuration, and states the flows itself.
  std::optional<Port> egress;
  for (const Op* sequence : design.sequences) {
    walk({sequence, 1}, [&](const Op& op) {
      if (op.name == "aie.trace.host_config" && !egress) egress = read_egress(op, design);
    });
  }
  if (egress) route_units(units, *egress, design);
}

}  // namespace tilesim::design
