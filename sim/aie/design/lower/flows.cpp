#include <fmt/format.h>

#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

using models::aie::Route;

Port checked_channel(TileId tile, Direction direction, const Term& number) {
  const std::int64_t channel = number.integer(0, INT32_MAX);
  if (channel >= tile.traits().channels) {
    exceed(number.place, fmt::format("a {} has {} DMA channels each way, so none is number {}",
                                     tile.traits().name, tile.traits().channels, channel));
  }
  return {tile, direction, static_cast<unsigned>(channel)};
}

// From `%tile, DMA : 0`.
Port read_port(const Terms& terms, Direction direction, const Design& design) {
  const TileId tile = design.tile(terms[0]);
  const Term& bundle = terms[2];
  if (bundle.read() == "DMA") return checked_channel(tile, direction, terms[4]);
  if (bundle.text == "Core" && tile.kind() == TileKind::compute && terms[4].integer() == 0) {
    return {tile, direction, 0, true};
  }
  refuse(bundle.place, bundle.text.ends_with("Control")
                           ? fmt::format("a flow of control packets ('{}')", bundle.text)
                           : fmt::format("a flow at port '{}' {}", bundle.text, terms[4].text));
}

bool is_trace(const Terms& source, Design& design) {
  if (source[2].text != "Trace") return false;
  design.trace_setup = design.trace_setup.value_or(source.place());
  return true;
}

void read_packet_flow(const Op& op, Design& design) {
  const Terms operands = op.terms().inside("(");
  const auto id = static_cast<unsigned>(operands[0].integer(0, 31));
  const auto mask = operands.has("mask") ? operands.find("mask") : op.attribute("mask");
  const auto keeps_header =
      op.attribute("keep_pkt_header") ? std::optional(op.flag("keep_pkt_header")) : std::nullopt;
  std::vector<Terms> sources;
  std::vector<Terms> ends;
  for (const Op& part : op.region()) {
    if (part.name == "aie.end") continue;
    if (part.name != "aie.packet_source" && part.name != "aie.packet_dest") part.refuse();
    (part.name == "aie.packet_source" ? sources : ends).push_back(part.terms().inside("<"));
  }
  for (const Terms& source : sources) {
    for (const Terms& end : ends) {
      // Task tokens reach the controller with or without their route.
      if (is_trace(source, design) || (source[2].text == "TileControl" && end[2].text == "South")) {
        source.skip();
        end.skip();
        continue;
      }
      const Port from = read_port(source, Direction::mm2s, design);
      const Port to = read_port(end, Direction::s2mm, design);
      const auto matched = mask ? (*mask)[0].integer(0, 31) : 31;
      for (unsigned each = 0; each <= 31; ++each) {
        if (((each ^ id) & matched) != 0) continue;
        add_route({from, to, each, keeps_header.value_or(to.is_core)}, op.place, design);
      }
    }
  }
}

void read_cascade(const Op& op, Design& design) {
  const Terms operands = op.terms().inside("(");
  const TileId from = design.tile(operands[0]);
  const TileId to = design.tile(operands[2]);
  const bool is_next =
      to == TileId{from.column + 1, from.row} || to == TileId{from.column, from.row - 1};
  if (!is_next || from.kind() != TileKind::compute || to.kind() != TileKind::compute) {
    exceed(op.place, fmt::format("a cascade runs to the next core south or east, not from {} to {}",
                                 to_string(from), to_string(to)));
  }
  for (const auto& [sender, receiver] : design.topology.cascades) {
    if (sender == from || receiver == to) exceed(op.place, "a core has one cascade in and one out");
  }
  design.topology.cascades[from] = to;
}

// `(%tile, MM2S, 0)`, perhaps with a packet, or the older `(MM2S, 0, COLUMN)`.
void read_shim_allocation(const Op& op, Design& design) {
  const Terms operands = op.terms().inside("(");
  const std::string_view name = op.terms().first(Term::Kind::symbol).text;
  const Port port =
      operands[0].kind == Term::Kind::value
          ? read_channel(design.tile(operands[0]), operands[2], operands[4])
          : read_channel({static_cast<unsigned>(operands[4].integer(0, INT32_MAX)), 0}, operands[0],
                         operands[2]);
  if (port.tile.kind() != TileKind::shim || !design.topology.device.has(port.tile))
    exceed(op.place, "the device has no shim tile " + to_string(port.tile));
  design.topology.tiles.insert(port.tile);
  design.shim_channels[name] = port;
  design.channel_names.try_emplace(port, name);
  if (operands.has("<")) design.shim_packets[name] = read_packet(operands);
}

}  // namespace

void add_route(const Route& route, const Place& place, Design& design) {
  for (const Route& other : design.topology.routes) {
    const bool mixes =
        other.from == route.from && other.packet_id.has_value() != route.packet_id.has_value();
    const bool shares_end = other.to == route.to && (!other.packet_id || !route.packet_id);
    if (other.from == route.from && other.to == route.to && other.packet_id == route.packet_id)
      return;
    if (mixes || shares_end) {
      exceed(place, "a circuit cannot share " + to_string(mixes ? route.from : route.to) +
                        " with another flow");
    }
  }
  design.topology.routes.push_back(route);
}

std::set<Port> ports_in_use(const Design& design) {
  std::set<Port> ports;
  for (const Route& route : design.topology.routes) ports.insert({route.from, route.to});
  for (const Chain& chain : design.chains) {
    if (chain.is_started && chain.endpoint.empty()) ports.insert(chain.port);
  }
  for (const auto& [name, port] : design.shim_channels) ports.insert(port);
  return ports;
}

void set_pad_word(const Port& port, std::uint32_t word, const Place& place, Design& design) {
  if (word == 0) return;
  if (design.topology.device.architecture != models::aie::npu2.architecture)
    exceed(place, "npu1 pads with zeros alone");
  design.topology.pad_words[port] = word;
}

Port read_channel(TileId tile, const Term& direction, const Term& number) {
  if (direction.read() != "MM2S" && direction.text != "S2MM")
    reject(direction.place, "expected MM2S or S2MM");
  return checked_channel(tile, direction.text == "MM2S" ? Direction::mm2s : Direction::s2mm,
                         number);
}

bool read_flow(const Op& op, Design& design) {
  if (op.name == "aie.flow") {
    const Terms operands = op.terms().inside("(");
    if (is_trace(operands, design)) {
      operands.skip();
      return true;
    }
    add_route({read_port(operands, Direction::mm2s, design),
               read_port(operands.from(6), Direction::s2mm, design)},
              op.place, design);
  } else if (op.name == "aie.packet_flow") {
    read_packet_flow(op, design);
  } else if (op.name == "aie.cascade_flow") {
    read_cascade(op, design);
  } else if (op.name == "aie.shim_dma_allocation") {
    read_shim_allocation(op, design);
  } else {
    return false;
  }
  return true;
}

}  // namespace tilesim::design
