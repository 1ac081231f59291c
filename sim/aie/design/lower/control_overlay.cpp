#include "sim/aie/design/lower/control_overlay.hpp"

#include <algorithm>

#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/readers.hpp"
#include "sim/aie/design/lower/walk.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;

// Channel 0 serves the lower half of the rows, and channel 1 the upper.
std::vector<Route> overlay_of(unsigned column, const Design& design) {
  unsigned top = 0;
  for (const TileId tile : design.tiles)
    top = tile.column == column ? std::max(top, tile.row) : top;
  std::vector<Route> routes;
  routes.reserve(top + 1);
  for (unsigned row = 0; row <= top; ++row) {
    const TileId tile{column, row};
    routes.push_back({{{column, 0}, Direction::mm2s, row / (array_rows / 2)},
                      {.tile = tile, .bundle = Bundle::control},
                      controller_id(tile, design),
                      true});
  }
  return routes;
}

void note_packet(const Term& channel, const Terms& packet, Design& design) {
  const auto found = design.shim_channels.find(channel.text);
  if (found == design.shim_channels.end()) return;
  const Port port = found->second;
  const unsigned id = read_packet(packet).id;
  const auto carries_it = [&](const Route& route) {
    return route.from == port && route.packet_id.value_or(id) == id;
  };
  const std::vector<Route> overlay = overlay_of(port.tile.column, design);
  if (std::ranges::any_of(design.topology.routes, carries_it) ||
      std::ranges::none_of(overlay, carries_it))
    return;
  for (const Route& route : overlay) {
    design.topology.tiles.insert(route.to.tile);
    add_route(route, packet.place(), design);
  }
  design.notes.emplace_back(
      packet.place(),
      "only the control overlay routes this packet, so aiecc needs --generate-ctrl-pkt-overlay");
}

}  // namespace

unsigned controller_id(TileId tile, const Design& design) {
  constexpr std::array<unsigned, array_rows> by_row{15, 26, 27, 29, 30, 31};
  const auto stated = design.controller_ids.find(tile);
  return stated == design.controller_ids.end() ? by_row[tile.row] : stated->second;
}

void add_control_overlay(Design& design) {
  if (!design.topology.switches.empty()) return;  // Its packets may be routed by hand.
  for (const Op* sequence : design.sequences) {
    walk(sequence->region(), [&](const Op& op) {
      if (op.name == "aiex.npu.dma_memcpy_nd") {
        if (const auto packet = op.terms().inside("(").find("packet"))
          note_packet(op.required("metadata")[0], *packet, design);
      } else if (op.name == "aiex.dma_configure_task_for") {
        for (const Op& part : op.region()) {
          if (const auto packet = part.attribute("packet"))
            note_packet(op.terms().first(Term::Kind::symbol), *packet, design);
        }
      }
    });
  }
}

}  // namespace tilesim::design
