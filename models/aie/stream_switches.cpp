#include "models/aie/stream_switches.hpp"

#include "models/aie/connections.hpp"

namespace tilesim::models::aie {

std::uint32_t& StreamSwitches::word(Switch& registers, Register at) {
  return at.kind == Register::Kind::shim_mux ? registers.muxes[at.index]
                                             : registers.words[at.index];
}

void StreamSwitches::write(TileId tile, Register at, std::uint32_t value) {
  word(tiles_[tile], at) = value;
  tiles_[tile].decoded.reset();
}

const SwitchConfig& StreamSwitches::config_of(TileId tile) {
  auto& [words, muxes, decoded] = tiles_[tile];
  if (!decoded) decoded = decode_switch(tile, words, muxes[0], muxes[1]);
  return *decoded;
}

Path StreamSwitches::trace(const Port& source, std::optional<unsigned> packet_id) {
  Path path;
  visited_.clear();
  const bool is_shim_dma = source.tile.kind() == TileKind::shim && !source.bundle;
  path.is_broken = is_shim_dma && !config_of(source.tile).shim_dmas.contains(source);
  if (!path.is_broken) enter({source.tile, 0, false}, switch_port(source), packet_id, path);
  return path;
}

std::set<Path> StreamSwitches::paths_from(const Port& source) {
  std::set<Path> paths{trace(source)};
  if (paths.begin()->is_packet_switched) {
    paths.clear();
    for (unsigned id = 0; id <= packet_id_mask; ++id) paths.insert(trace(source, id));
  }
  std::erase_if(paths, [](const Path& path) { return path.ends.empty(); });
  return paths;
}

void StreamSwitches::enter(Position at, SwitchPort slave, std::optional<unsigned> packet_id,
                           Path& path) {
  // Words that come round to a port again wait behind themselves.
  if (!visited_.insert({at.tile, slave}).second) {
    path.is_broken = true;
    return;
  }
  const SwitchConfig& config = config_of(at.tile);
  const std::vector<SwitchPort> masters =
      masters_fed(config, slave, at.has_dropped_header ? std::nullopt : packet_id);
  path.is_packet_switched |= config.rules.contains(slave);
  path.is_broken |= masters.empty();
  for (const SwitchPort master : masters) {
    path.crossings.push_back({at.tile, slave, master});
    Position next = at;
    if (const auto takes = config.packet_masters.find(master);
        takes != config.packet_masters.end()) {
      path.arbiters.try_emplace({at.tile, takes->second.arbiter},
                                port_number(at.tile.kind(), Side::slave, slave));
      next.has_dropped_header = takes->second.drops_header;
    }
    leave(next, master, packet_id, path);
  }
}

void StreamSwitches::leave(Position at, SwitchPort master, std::optional<unsigned> packet_id,
                           Path& path) {
  if (const auto next = wired_to(device_, at.tile, master)) {
    enter({next->first, at.hops + 1, at.has_dropped_header}, next->second, packet_id, path);
    return;
  }
  Port end{at.tile, Direction::s2mm, master.channel, master.bundle == Bundle::core};
  if (!end.is_core && master.bundle != Bundle::dma) end.bundle = master.bundle;
  for (const Port& channel : config_of(at.tile).shim_dmas) {
    if (channel.direction == Direction::s2mm && switch_port(channel) == master) end = channel;
  }
  path.ends.push_back({end, at.hops, at.has_dropped_header});
}

}  // namespace tilesim::models::aie
