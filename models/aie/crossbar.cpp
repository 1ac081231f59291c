#include "models/aie/crossbar.hpp"

namespace tilesim::models::aie {
namespace {

bool trace_reaches(TileKind kind, SwitchPort master) {
  switch (master.bundle) {
    case Bundle::south:
    case Bundle::fifo: return true;
    case Bundle::dma: return master.channel == (kind == TileKind::memory ? 5 : 0);
    case Bundle::west:
    case Bundle::east: return kind == TileKind::shim && master.channel == 0;
    default: return false;
  }
}

}  // namespace

bool has_port(const Device& device, TileId tile, Side side, SwitchPort port) {
  const bool faces_out = (port.bundle == Bundle::west && tile.column == 0) ||
                         (port.bundle == Bundle::east && tile.column + 1 == device.columns) ||
                         (port.bundle == Bundle::north && tile.row + 1 == array_rows);
  return device.has(tile) && !faces_out &&
         port.channel < port_count(tile.kind(), side, port.bundle);
}

bool can_connect(TileKind kind, SwitchPort slave, SwitchPort master) {
  const bool keeps_channel = slave.channel == master.channel;
  const auto is_vertical = [](SwitchPort port) {
    return port.bundle == Bundle::south || port.bundle == Bundle::north;
  };
  if (slave.bundle == Bundle::trace) return trace_reaches(kind, master);
  if (slave.bundle == master.bundle) {
    if (slave.bundle == Bundle::core || slave.bundle == Bundle::control) return false;
    return keeps_channel || (kind == TileKind::shim && slave.bundle == Bundle::south);
  }
  if (slave.bundle == Bundle::control && master.bundle == Bundle::dma)
    return kind == TileKind::memory && master.channel == 5;
  return keeps_channel || kind != TileKind::memory || !is_vertical(slave) || !is_vertical(master);
}

}  // namespace tilesim::models::aie
