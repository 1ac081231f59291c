#include "models/aie/switch_config.hpp"

#include <numeric>

namespace tilesim::models::aie {
namespace {

using PortCounts = std::array<unsigned, bundle_names.size()>;

// By TileKind, and then by Side.
// clang-format off
constexpr PortCounts port_counts[3][2] = {
    // core dma control fifo south west north east trace
    {{0, 0, 1, 1, 6, 4, 6, 4, 0}, {0, 0, 1, 1, 8, 4, 4, 4, 1}},
    {{0, 6, 1, 0, 4, 0, 6, 0, 0}, {0, 6, 1, 0, 6, 0, 4, 0, 1}},
    {{1, 2, 1, 1, 4, 4, 6, 4, 0}, {1, 2, 1, 1, 6, 4, 4, 4, 2}},
};
// clang-format on

const PortCounts& counts_of(TileKind kind, Side side) {
  return port_counts[static_cast<unsigned>(kind)][static_cast<unsigned>(side)];
}

}  // namespace

unsigned port_count(TileKind kind, Side side, Bundle bundle) {
  return counts_of(kind, side)[static_cast<unsigned>(bundle)];
}

unsigned port_number(TileKind kind, Side side, SwitchPort port) {
  const PortCounts& counts = counts_of(kind, side);
  return std::accumulate(counts.begin(), counts.begin() + static_cast<unsigned>(port.bundle),
                         port.channel);
}

std::optional<SwitchPort> numbered_port(TileKind kind, Side side, unsigned number) {
  const PortCounts& counts = counts_of(kind, side);
  for (unsigned bundle = 0; bundle < counts.size(); number -= counts[bundle++]) {
    if (number < counts[bundle]) return SwitchPort{static_cast<Bundle>(bundle), number};
  }
  return std::nullopt;
}

std::vector<SwitchPort> masters_fed(const SwitchConfig& config, SwitchPort slave,
                                    std::optional<unsigned> id) {
  std::vector<SwitchPort> masters;
  for (const auto& [master, from] : config.circuits) {
    if (from == slave) masters.push_back(master);
  }
  if (!id || !config.rules.contains(slave)) return masters;
  const std::vector<PacketRule>& rules = config.rules.at(slave);
  const auto rule = std::ranges::find_if(rules, [&](auto each) { return each.matches(*id); });
  for (const auto& [master, takes] : config.packet_masters) {
    if (rule != rules.end() && takes.arbiter == rule->arbiter &&
        (takes.selects >> rule->select & 1) != 0)
      masters.push_back(master);
  }
  return masters;
}

SwitchPort switch_port(const Port& port) {
  if (port.bundle) return {*port.bundle, port.channel};
  if (port.is_core) return {Bundle::core, 0};
  if (port.tile.kind() != TileKind::shim) return {Bundle::dma, port.channel};
  return {Bundle::south,
          port.direction == Direction::mm2s ? 3 + 4 * port.channel : 2 + port.channel};
}

std::optional<std::pair<TileId, SwitchPort>> wired_to(const Device& device, TileId tile,
                                                      SwitchPort master) {
  Bundle facing{};
  switch (master.bundle) {
    case Bundle::south: --tile.row, facing = Bundle::north; break;
    case Bundle::north: ++tile.row, facing = Bundle::south; break;
    case Bundle::west: --tile.column, facing = Bundle::east; break;
    case Bundle::east: ++tile.column, facing = Bundle::west; break;
    case Bundle::fifo: facing = Bundle::fifo; break;
    default: return std::nullopt;
  }
  if (!device.has(tile)) return std::nullopt;
  return {{tile, {facing, master.channel}}};
}

std::string to_string(SwitchPort port) {
  return bundle_names[static_cast<unsigned>(port.bundle)] + (' ' + std::to_string(port.channel));
}

}  // namespace tilesim::models::aie
