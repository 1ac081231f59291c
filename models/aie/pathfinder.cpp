#include "models/aie/pathfinder.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

#include "models/aie/crossbar.hpp"

namespace tilesim::models::aie {
namespace {

constexpr unsigned most_slaves = 32;

// A wire that the net has already costs a little less than a new one. So the branches of a
// broadcast share as long a trunk as they can, but none makes a detour to do so.
constexpr double trunk_price = 0.9;
constexpr double price_step = 0.4, pressure_growth = 1.2, most_pressure = 64;

std::size_t index_of(const TilePort& slave) {
  const auto& [tile, port] = slave;
  return (tile.column * array_rows + tile.row) * most_slaves +
         port_number(tile.kind(), Side::slave, port);
}

double distance(TileId from, TileId to) {
  return std::abs(static_cast<double>(from.column) - to.column) +
         std::abs(static_cast<double>(from.row) - to.row);
}

std::vector<SwitchPort> ports_of(TileKind kind, Side side) {
  std::vector<SwitchPort> ports;
  while (const auto port = numbered_port(kind, side, ports.size())) ports.push_back(*port);
  return ports;
}

}  // namespace

Pathfinder::Pathfinder(const Device& device, const std::set<TilePort>& closed)
    : device_(device), wires_(std::size_t{device.columns} * array_rows * most_slaves) {
  for (unsigned number = 0; number < device.columns * array_rows; ++number) {
    const TileId tile{number / array_rows, number % array_rows};
    std::vector<std::size_t> exits;
    for (const SwitchPort master : ports_of(tile.kind(), Side::master)) {
      const auto slave = wired_to(device, tile, master);
      if (!slave || closed.contains({tile, master})) continue;
      exits.push_back(index_of(*slave));
      wires_[exits.back()].master = master;
    }
    for (const SwitchPort slave : ports_of(tile.kind(), Side::slave)) {
      Wire& wire = wires_[index_of({tile, slave})];
      wire.slave = {tile, slave};
      std::ranges::copy_if(exits, std::back_inserter(wire.onward), [&](std::size_t exit) {
        return can_connect(tile.kind(), slave, wires_[exit].master);
      });
    }
  }
}

const Net::Sink* Pathfinder::reroute(Net& net) {
  for (const Hop& hop : std::exchange(net.tree, {})) {
    if (const auto wire = wire_of(hop))
      std::erase_if(wires_[*wire].users, [&](const auto& user) { return user.first == &net; });
  }
  const std::size_t root = index_of(net.source);
  std::map<std::size_t, std::size_t> feeders{{root, root}};
  std::map<TilePort, std::size_t> hops;
  for (const Net::Sink& sink : net.sinks) {
    const std::vector<std::size_t> path = search(net, sink, feeders);
    if (path.empty()) return &sink;
    for (std::size_t at = 0; at < path.size(); ++at) {
      const auto [tile, slave] = wires_[path[at]].slave;
      const bool is_last = at + 1 == path.size();
      const SwitchPort master = is_last ? sink.master.second : wires_[path[at + 1]].master;
      if (!is_last) feeders[path[at + 1]] = path[at];
      const auto [hop, is_new] = hops.try_emplace({tile, master}, net.tree.size());
      if (is_new) net.tree.push_back({tile, slave, master, 0, sink.route});
      net.tree[hop->second].ids |= sink.ids;
    }
  }
  for (const Hop& hop : net.tree) {
    if (const auto wire = wire_of(hop)) wires_[*wire].users.emplace_back(&net, hop.ids);
  }
  return nullptr;
}

// A*, from every wire of the tree at once.
std::vector<std::size_t> Pathfinder::search(
    const Net& net, const Net::Sink& sink,
    const std::map<std::size_t, std::size_t>& feeders) const {
  const auto [goal, master] = sink.master;
  std::vector<double> costs(wires_.size(), INFINITY);
  std::vector<std::size_t> before(wires_.size());
  using Entry = std::tuple<double, double, std::size_t>;  // The estimate, the cost and the wire.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto reach = [&](std::size_t wire, std::size_t from, double cost) {
    if (cost >= costs[wire]) return;
    costs[wire] = cost;
    before[wire] = from;
    open.emplace(cost + distance(wires_[wire].slave.first, goal), cost, wire);
  };
  for (const auto& [wire, feeder] : feeders) {
    unsigned depth = 0;
    for (std::size_t at = wire; feeders.at(at) != at; at = feeders.at(at)) ++depth;
    reach(wire, feeder, trunk_price * depth);
  }
  while (!open.empty()) {
    const auto [estimate, cost, wire] = open.top();
    open.pop();
    if (cost > costs[wire]) continue;
    if (const auto [tile, slave] = wires_[wire].slave;
        tile == goal && can_connect(tile.kind(), slave, master)) {
      std::vector path{wire};
      while (before[path.back()] != path.back()) path.push_back(before[path.back()]);
      return {path.rbegin(), path.rend()};
    }
    for (const std::size_t next : wires_[wire].onward) {
      if (feeders.contains(next)) continue;
      const auto crowd = static_cast<double>(rivals(next, net, sink.ids));
      const double sharing = sharing_price_ * static_cast<double>(wires_[next].users.size());
      reach(next, wire, cost + wires_[next].price * (1 + pressure_ * crowd) + sharing);
    }
  }
  return {};
}

std::optional<std::size_t> Pathfinder::wire_of(const Hop& hop) const {
  const auto slave = wired_to(device_, hop.tile, hop.master);
  return slave ? std::optional(index_of(*slave)) : std::nullopt;
}

std::size_t Pathfinder::rivals(std::size_t wire, const Net& net, PacketIds ids) const {
  std::size_t count = 0;
  for (const auto& [other, its_ids] : wires_[wire].users) {
    if (other != &net && (!net.group || other->group != net.group || (its_ids & ids) != 0)) ++count;
  }
  return count;
}

bool Pathfinder::is_contested(const Net& net, const Hop& hop) const {
  const TilePort master{hop.tile, hop.master};
  const auto wire = wire_of(hop);
  return wire && rivals(*wire, net, hop.ids) != 0 &&
         std::ranges::count(net.sinks, master, &Net::Sink::master) == 0;
}

double Pathfinder::raise_price(const Hop& hop) {
  const auto wire = wire_of(hop);
  return wire ? wires_[*wire].price += price_step : 0;
}

void Pathfinder::raise_sharing_price() { sharing_price_ += price_step; }

void Pathfinder::raise_pressure() {
  pressure_ = std::min(pressure_ * pressure_growth, most_pressure);
}

}  // namespace tilesim::models::aie
