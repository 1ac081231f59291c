#include <fmt/format.h>

#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

using Channels = std::array<unsigned, 2>;  // By Direction.

// How many DMA channels the object FIFOs and flows may want of each tile, by its SSA name.
std::map<std::string_view, Channels> channels_wanted(std::span<const Op> ops) {
  std::map<std::string_view, Channels> wanted;
  for (const Op& op : ops) {
    if (op.name != "aie.objectfifo" && op.name != "aie.flow") continue;
    const Terms operands = op.terms().inside("(");
    ++wanted[operands[0].text][1];
    const Terms receivers = op.name == "aie.flow" ? operands.from(1) : operands.inside("{");
    for (const Term* tile : receivers.all(Term::Kind::value)) ++wanted[tile->text][0];
  }
  return wanted;
}

TileKind kind_named(const Term& name) {
  if (name.is("CoreTile")) return TileKind::compute;
  if (name.is("MemTile")) return TileKind::memory;
  if (name.is("ShimNOCTile")) return TileKind::shim;
  refuse(name.place, fmt::format("a logical tile of kind '{}'", name.text));
}

// The least used tile that fits. Cores go down each column in turn, the way that cascades run.
TileId choose_tile(const Op& op, const models::aie::Device& device, const Channels& wanted,
                   const std::map<TileId, Channels>& used) {
  const auto coordinates = op.terms().inside("(").items(2);
  const TileKind kind = kind_named(op.terms().inside("<")[0]);
  const auto coordinate = [&](unsigned axis) {
    return coordinates[axis][0].is("?") ? std::nullopt
                                        : std::optional(coordinates[axis][0].integer());
  };
  const std::array fixed{coordinate(0), coordinate(1)};
  const auto allows = [&](unsigned axis, unsigned value) {
    return fixed[axis].value_or(value) == value;
  };
  std::optional<std::pair<unsigned, TileId>> best;
  for (unsigned column = 0; column < device.columns; ++column) {
    for (unsigned row = models::aie::array_rows; row-- != 0;) {
      const TileId tile{column, row};
      if (tile.kind() != kind || !allows(0, column) || !allows(1, row)) continue;
      const auto found = used.find(tile);
      if (found == used.end()) return tile;
      const auto [in, out] = found->second;
      const bool fits = std::max(in + wanted[0], out + wanted[1]) <= tile.traits().channels;
      if (kind != TileKind::compute && fits && (!best || in + out < best->first))
        best = {in + out, tile};
    }
  }
  if (!best) exceed(op.place, "the device has no tile left for this one");
  return best->second;
}

bool packs_buffers(const Op& op) {
  const auto scheme = op.attribute("allocation_scheme");
  return scheme && (*scheme)[0].read() == "basic-sequential";
}

}  // namespace

void place_tiles(Design& design) {
  const models::aie::Device& device = design.topology.device;
  auto wanted = channels_wanted(design.op->region());
  std::map<TileId, Channels> used;
  const auto place = [&](const Op& op, TileId tile) {
    if (packs_buffers(op)) design.packed_tiles.insert(tile);
    if (!device.has(tile)) {
      exceed(op.place, fmt::format("tile {} is outside the device's {} columns and {} rows",
                                   to_string(tile), device.columns, models::aie::array_rows));
    }
    for (const unsigned way : {0, 1}) used[tile][way] += wanted[op.result()][way];
    design.scope.define(op.result(), {Value::Kind::tile, std::ssize(design.tiles)});
    design.tiles.push_back(tile);
    design.topology.tiles.insert(tile);
  };
  for (const Op& op : design.op->region()) {
    if (op.name != "aie.tile") continue;
    const auto coordinates = op.terms().inside("(").items(2);
    place(op, {static_cast<unsigned>(coordinates[0][0].integer(0, INT32_MAX)),
               static_cast<unsigned>(coordinates[1][0].integer(0, INT32_MAX))});
  }
  // Those that say the most about their place choose first.
  for (const int unknowns : {0, 1, 2}) {
    for (const Op& op : design.op->region()) {
      if (op.name != "aie.logical_tile" ||
          std::ranges::count(op.terms().inside("("), "?", &Term::text) != unknowns)
        continue;
      place(op, choose_tile(op, device, wanted[op.result()], used));
    }
  }
}

}  // namespace tilesim::design
