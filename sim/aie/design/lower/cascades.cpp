#include <fmt/format.h>

#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

// Where a core's cascade comes from and goes to.
struct Ends {
  TileId from, to;
};

TileId core_named(const Term& name, const Design& design) {
  const TileId tile = design.tile(name);
  if (tile.kind() != TileKind::compute)
    exceed(name.place, fmt::format("a {} has no cascade", tile.traits().name));
  return tile;
}

// From `(%tile, North, East)`.
Ends read_ends(const Terms& operands, TileId tile) {
  const Term &input = operands[2], &output = operands[4];
  if (!input.is("North") && !input.is("West"))
    exceed(input.place, "a cascade comes in from the North or the West");
  if (!output.is("South") && !output.is("East"))
    exceed(output.place, "a cascade goes out to the South or the East");
  const auto [column, row] = tile;
  return {input.is("North") ? TileId{column, row + 1} : TileId{column - 1, row},
          output.is("South") ? TileId{column, row - 1} : TileId{column + 1, row}};
}

void add_cascade(TileId from, TileId to, const Place& place, Design& design) {
  if (!is_cascade(from, to)) {
    exceed(place, fmt::format("a cascade runs to the next core south or east, not from {} to {}",
                              to_string(from), to_string(to)));
  }
  for (const auto& [sender, receiver] : design.topology.cascades) {
    if ((sender == from) != (receiver == to))
      exceed(place, "a core has one cascade in and one out");
  }
  design.topology.cascades[from] = to;
}

}  // namespace

bool is_cascade(TileId from, TileId to) {
  return to == TileId{from.column + 1, from.row} || to == TileId{from.column, from.row - 1};
}

void read_cascades(Design& design) {
  // A core that is not configured takes from the north and sends south.
  std::map<TileId, Ends> ends;
  for (const auto& [tile, core] : design.cores)
    ends[tile] = {{tile.column, tile.row + 1}, {tile.column, tile.row - 1}};
  std::map<TileId, Place> configured;
  std::set<std::string_view> logical;
  for (const Op& op : design.op->region()) {
    if (op.name == "aie.logical_tile") logical.insert(op.result());
    if (op.name != "aie.cascade_flow" && op.name != "aie.configure_cascade") continue;
    const Terms operands = op.terms().inside("(");
    const TileId tile = core_named(operands[0], design);
    if (op.name == "aie.cascade_flow") {
      add_cascade(tile, core_named(operands[2], design), op.place, design);
    } else {
      if (logical.contains(operands[0].text))
        exceed(op.place, "a logical tile has no neighbours yet, so give it an 'aie.cascade_flow'");
      ends[tile] = read_ends(operands, tile);
      configured[tile] = op.place;
    }
  }
  for (const auto& [tile, place] : configured) {
    const auto [from, to] = ends.at(tile);
    if (ends.contains(from) && ends.at(from).to == tile) add_cascade(from, tile, place, design);
    if (ends.contains(to) && ends.at(to).from == tile) add_cascade(tile, to, place, design);
  }
}

}  // namespace tilesim::design
