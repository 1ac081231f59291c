#include <fmt/format.h>

#include <algorithm>

#include "models/aie/router.hpp"
#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/control_overlay.hpp"
#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

using models::aie::Bundle;
using models::aie::packet_id_mask;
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
Port read_port(const Terms& terms, Direction direction, Design& design) {
  const TileId tile = design.tile(terms[0]);
  if (terms[2].is("DMA")) return checked_channel(tile, direction, terms[4]);
  const auto side =
      direction == Direction::mm2s ? models::aie::Side::slave : models::aie::Side::master;
  const auto [bundle, channel] = read_switch_port(terms.from(2), tile, side, design);
  if (bundle == Bundle::core) return {tile, direction, 0, true};
  return {tile, direction, channel, false, bundle};
}

void read_packet_flow(const Op& op, Design& design) {
  const Terms operands = op.terms().inside("(");
  const auto id = static_cast<unsigned>(operands[0].integer(0, packet_id_mask));
  const auto mask = operands.has("mask") ? operands.find("mask") : op.attribute("mask");
  const auto matched = mask ? (*mask)[0].integer(0, packet_id_mask) : packet_id_mask;
  std::vector<Port> sources, ends;
  for (const Op& part : op.region()) {
    if (part.name == "aie.packet_source") {
      sources.push_back(read_port(part.terms().inside("<"), Direction::mm2s, design));
    } else if (part.name == "aie.packet_dest") {
      ends.push_back(read_port(part.terms().inside("<"), Direction::s2mm, design));
    } else if (part.name != "aie.end") {
      part.refuse();
    }
  }
  if (sources.empty() || ends.empty())
    reject(op.place, "a packet flow needs an 'aie.packet_source' and an 'aie.packet_dest'");
  for (const Port& to : ends) {
    const bool keeps_header =
        op.flag("keep_pkt_header", keeps_header_by_default(to.tile, switch_port(to)));
    for (const Port& from : sources) {
      for (unsigned each = 0; each <= packet_id_mask; ++each) {
        if (((each ^ id) & matched) != 0) continue;
        add_route({from, to, each, keeps_header, op.flag("priority_route")}, op.place, design);
      }
    }
  }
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

// aiecc gives each shim a way for its tasks' tokens to the controller, south of the array.
void add_token_routes(Design& design) {
  for (const TileId tile : design.topology.tiles) {
    // Text with a shim's switchbox has been through aiecc, or takes that on itself.
    if (tile.kind() != TileKind::shim || design.topology.switches.contains(tile)) continue;
    add_route({.from = {tile, Direction::mm2s, 0, false, Bundle::control},
               .to = {tile, Direction::s2mm, 0, false, Bundle::south},
               .packet_id = controller_id(tile, design),
               .keeps_header = true},
              design.op->place, design);
  }
}

}  // namespace

void add_route(const Route& route, const Place& place, Design& design) {
  const auto differs = [&](const Route& other) {
    return other.to == route.to && other.packet_id && other.keeps_header != route.keeps_header;
  };
  if (route.packet_id && std::ranges::any_of(design.topology.routes, differs)) {
    design.notes.emplace_back(
        place,
        fmt::format(
            "{} {} the headers of all its packets, as this last flow asks, though another does not",
            to_string(route.to), route.keeps_header ? "keeps" : "drops"));
  }
  design.topology.routes.push_back(route);
  design.route_places.push_back(place);
}

void route_flows(Design& design) {
  add_token_routes(design);
  try {
    route(design.topology.device, design.topology.routes, design.topology.switches);
  } catch (const models::aie::Unroutable& error) {
    exceed(design.route_places[error.route], error.what());
  }
}

void set_pad_word(const Port& port, std::uint32_t word, const Place& place, Design& design) {
  if (word == 0) return;
  if (port.tile.kind() != TileKind::memory || port.direction != Direction::mm2s)
    exceed(place, "only a memory tile pads, as it sends");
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
    add_route({read_port(operands, Direction::mm2s, design),
               read_port(operands.from(6), Direction::s2mm, design)},
              op.place, design);
  } else if (op.name == "aie.packet_flow") {
    read_packet_flow(op, design);
  } else if (op.name == "aie.shim_dma_allocation") {
    read_shim_allocation(op, design);
  } else {
    return read_switchbox(op, design);
  }
  return true;
}

}  // namespace tilesim::design
