#include "models/aie/router.hpp"

#include <algorithm>

#include "models/aie/crossbar.hpp"
#include "models/aie/packet_rules.hpp"

namespace tilesim::models::aie {
namespace {

using Switches = std::map<TileId, SwitchConfig>;

constexpr unsigned most_rounds = 400, rounds_of_priority = 40;

TilePort at_switch(const Port& port) { return {port.tile, switch_port(port)}; }

class Router {
 public:
  Router(const Device& device, std::span<const Route> routes, const Switches& by_hand)
      : device_(device), routes_(routes), by_hand_(by_hand) {
    for (const auto& [tile, config] : by_hand) {
      for (const auto& [master, slave] : config.circuits) {
        set_masters_.insert({tile, master});
        set_slaves_.insert({tile, slave});
      }
      for (const auto& [master, takes] : config.packet_masters) set_masters_.insert({tile, master});
      for (const auto& [slave, rules] : config.rules) set_slaves_.insert({tile, slave});
    }
    for (std::size_t index = 0; index < routes.size(); ++index) add_to_net(index);
    std::ranges::sort(nets_, {}, [](const Net& net) {
      return std::pair(!net.has_priority, net.sinks.front().route);
    });
    group_nets();
  }

  Switches run() {
    if (nets_.empty()) return by_hand_;
    Pathfinder pathfinder(device_, closed_masters());
    std::optional<Shortage> worst;
    std::vector<bool> must_move(nets_.size(), true);
    for (unsigned round = 0; round < most_rounds; ++round) {
      for (std::size_t index = 0; index < nets_.size(); ++index) {
        Net& net = nets_[index];
        const bool stays = net.has_priority && round != 0 && round < rounds_of_priority;
        if (const auto* lost = must_move[index] && !stays ? pathfinder.reroute(net) : nullptr)
          fail(lost->route, "no free ports of the switches lead there");
      }
      worst = raise_contested(pathfinder, must_move);
      if (worst) continue;
      Switches switches = by_hand_;
      worst = set_switches(switches);
      if (!worst) return switches;
      raise_around(worst->hop, pathfinder, must_move);
    }
    fail(worst->hop.route,
         "the switch of tile " + to_string(worst->hop.tile) + ' ' + worst->message);
  }

 private:
  [[noreturn]] void fail(std::size_t index, const std::string& reason) const {
    throw Unroutable(index, "the flow from " + to_string(routes_[index].from) + " to " +
                                to_string(routes_[index].to) + " cannot be routed: " + reason);
  }

  [[nodiscard]] bool is_carried(const Route& route) const {
    std::vector slaves{at_switch(route.from)};
    for (std::size_t at = 0; at < slaves.size(); ++at) {
      const auto [tile, slave] = slaves[at];
      if (!by_hand_.contains(tile)) continue;
      for (const SwitchPort master : masters_fed(by_hand_.at(tile), slave, route.packet_id)) {
        if (TilePort(tile, master) == at_switch(route.to)) return true;
        const auto next = wired_to(device_, tile, master);
        if (next && std::ranges::count(slaves, *next) == 0) slaves.push_back(*next);
      }
    }
    return false;
  }

  void add_to_net(std::size_t index) {
    const Route& route = routes_[index];
    const TilePort source = at_switch(route.from), end = at_switch(route.to);
    for (const auto& [port, side] :
         {std::pair(route.from, Side::slave), {route.to, Side::master}}) {
      if (!has_port(device_, port.tile, side, switch_port(port)) ||
          (port.is_dma() && port.channel >= port.tile.traits().channels))
        fail(index, "the device has no " + to_string(port));
    }
    if (route.packet_id > packet_id_mask) fail(index, "packet ids end at 31");
    if (is_carried(route)) return;
    if (set_slaves_.contains(source) || set_masters_.contains(end))
      fail(index, "a switch is already set to use one of its ends for something else");

    const bool is_packet = route.packet_id.has_value();
    const Route& same_start = routes_[first_from_.try_emplace(source, index).first->second];
    const Route& same_end = routes_[first_to_.try_emplace(end, index).first->second];
    if (same_start.packet_id.has_value() != is_packet)
      fail(index, "a circuit cannot share " + to_string(route.from) + " with another flow");
    if (at_switch(same_end.from) != source && !(is_packet && same_end.packet_id))
      fail(index, "a circuit cannot share " + to_string(route.to) + " with another flow");

    auto net = std::ranges::find(nets_, source, &Net::source);
    if (net == nets_.end()) net = nets_.insert(net, {source});
    auto sink = std::ranges::find(net->sinks, end, &Net::Sink::master);
    if (sink == net->sinks.end()) sink = net->sinks.insert(sink, {end, 0, index});
    if (is_packet) sink->ids |= 1U << *route.packet_id;
    net->has_priority |= route.has_priority;
    keeps_header_[end] = route.keeps_header;
  }

  // As in mlir-aie, only packets that meet at an end anyway may share wires on the way. Others
  // would hold one another up where the design does not expect it.
  void group_nets() {
    std::map<TilePort, const Net*> first_at;
    for (std::size_t index = 0; index < nets_.size(); ++index) {
      Net& net = nets_[index];
      if (net.sinks.front().ids == 0) continue;
      net.group = index;
      for (const Net::Sink& sink : net.sinks) {
        const auto met = first_at.try_emplace(sink.master, &net).first->second->group;
        for (Net& other : nets_) {
          if (other.group == met) other.group = index;
        }
      }
    }
  }

  // Those that are set, that end a route, or that feed a slave which is set or starts a route.
  [[nodiscard]] std::set<TilePort> closed_masters() const {
    std::set<TilePort> closed = set_masters_, slaves = set_slaves_;
    for (const auto& [master, route] : first_to_) closed.insert(master);
    for (const auto& [slave, route] : first_from_) slaves.insert(slave);
    // Wires come in pairs, so the master behind a slave is where its namesake leads.
    for (const auto& [tile, slave] : slaves) {
      if (const auto master = wired_to(device_, tile, slave)) closed.insert(*master);
    }
    return closed;
  }

  // Returns the dearest wire that is contested.
  std::optional<Shortage> raise_contested(Pathfinder& pathfinder,
                                          std::vector<bool>& must_move) const {
    const Hop* dearest = nullptr;
    double highest = 0;
    for (std::size_t index = 0; index < nets_.size(); ++index) {
      must_move[index] = false;
      for (const Hop& hop : nets_[index].tree) {
        if (!pathfinder.is_contested(nets_[index], hop)) continue;
        must_move[index] = true;
        if (const double price = pathfinder.raise_price(hop); price >= highest)
          std::tie(dearest, highest) = std::pair(&hop, price);
      }
    }
    if (dearest == nullptr) return std::nullopt;
    pathfinder.raise_pressure();
    const Bundle bundle = dearest->master.bundle;
    return Shortage{
        *dearest, "has " + std::to_string(port_count(dearest->tile.kind(), Side::master, bundle)) +
                      " ports to the " + bundle_names[static_cast<unsigned>(bundle)] +
                      ", and other flows fill them all"};
  }

  // Has the packets that use a switch's crowded slave or master look for other ways.
  void raise_around(const Hop& crowded, Pathfinder& pathfinder,
                    std::vector<bool>& must_move) const {
    pathfinder.raise_sharing_price();
    for (std::size_t index = 0; index < nets_.size(); ++index) {
      for (const Hop& hop : nets_[index].tree) {
        const bool feeds =
            wired_to(device_, hop.tile, hop.master) == TilePort(crowded.tile, crowded.slave);
        if (!feeds && (hop.tile != crowded.tile || hop.master != crowded.master)) continue;
        must_move[index] = true;
        pathfinder.raise_price(hop);
      }
    }
  }

  std::optional<Shortage> set_switches(Switches& switches) const {
    std::map<TileId, std::vector<Hop>> packets;
    for (const Net& net : nets_) {
      for (const Hop& hop : net.tree) {
        if (net.group) {
          packets[hop.tile].push_back(hop);
        } else {
          switches[hop.tile].circuits[hop.master] = hop.slave;
        }
      }
    }
    for (const auto& [tile, hops] : packets) {
      if (auto shortage = add_packet_rules(hops, switches[tile])) return shortage;
      for (auto& [master, takes] : switches[tile].packet_masters) {
        if (const auto end = keeps_header_.find({tile, master}); end != keeps_header_.end())
          takes.drops_header = !end->second;
      }
    }
    return std::nullopt;
  }

  const Device& device_;
  std::span<const Route> routes_;
  const Switches& by_hand_;
  std::set<TilePort> set_masters_, set_slaves_;
  std::map<TilePort, std::size_t> first_from_, first_to_;  // The first route with that end.
  std::map<TilePort, bool> keeps_header_;
  std::vector<Net> nets_;
};

}  // namespace

void route(const Device& device, std::span<const Route> routes, Switches& switches) {
  switches = Router(device, routes, switches).run();
  for (const Route& each : routes) {
    for (const Port& port : {each.from, each.to}) {
      if (port.is_dma() && port.tile.kind() == TileKind::shim)
        switches[port.tile].shim_dmas.insert(port);
    }
  }
}

}  // namespace tilesim::models::aie
