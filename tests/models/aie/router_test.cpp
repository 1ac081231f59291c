#include "models/aie/router.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <random>

#include "models/aie/crossbar.hpp"

namespace tilesim::models::aie {
namespace {

using Switches = std::map<TileId, SwitchConfig>;
using End = std::pair<TileId, SwitchPort>;
using Arrivals = std::map<End, unsigned>;  // How many wires lead to each.

constexpr Device one_column{npu2.architecture, 1};

Port out(unsigned column, unsigned row, unsigned channel = 0) {
  return {{column, row}, Direction::mm2s, channel};
}
Port in(unsigned column, unsigned row, unsigned channel = 0) {
  return {{column, row}, Direction::s2mm, channel};
}
End end_of(const Port& port) { return {port.tile, switch_port(port)}; }

// Follows a word through the switches, as the hardware would.
Arrivals follow(const Device& device, const Switches& switches, End at, std::optional<unsigned> id,
                unsigned wires = 0) {
  const auto [tile, slave] = at;
  REQUIRE(wires < 100);
  const SwitchConfig& config = switches.at(tile);
  std::vector<SwitchPort> masters;
  for (const auto& [master, from] : config.circuits) {
    if (from == slave) masters.push_back(master);
  }
  if (config.rules.contains(slave)) {
    const auto& rules = config.rules.at(slave);
    REQUIRE((id && masters.empty() && rules.size() <= rules_per_slave));
    const auto rule = std::ranges::find_if(rules, [&](auto each) { return each.matches(*id); });
    REQUIRE(rule != rules.end());
    for (const auto& [master, takes] : config.packet_masters) {
      if (takes.arbiter == rule->arbiter && (takes.selects >> rule->select & 1) != 0)
        masters.push_back(master);
    }
  }
  Arrivals arrivals;
  for (const SwitchPort master : masters) {
    REQUIRE(can_connect(tile.kind(), slave, master));
    if (const auto next = wired_to(device, tile, master)) {
      arrivals.merge(follow(device, switches, *next, id, wires + 1));
    } else {
      arrivals[{tile, master}] = wires;
    }
  }
  return arrivals;
}

// Routes, and checks that each word comes to its own ends and to no other.
Switches routed(const Device& device, const std::vector<Route>& routes, Switches switches = {}) {
  route(device, routes, switches);
  std::map<std::pair<End, std::optional<unsigned>>, std::set<End>> wanted;
  for (const Route& each : routes)
    wanted[{end_of(each.from), each.packet_id}].insert(end_of(each.to));
  for (const auto& [from, ends] : wanted) {
    std::set<End> reached;
    for (const auto& [end, wires] : follow(device, switches, from.first, from.second))
      reached.insert(end);
    CHECK(reached == ends);
  }
  return switches;
}

std::string refusal(const Device& device, const std::vector<Route>& routes,
                    Switches switches = {}) {
  try {
    route(device, routes, switches);
  } catch (const Unroutable& error) {
    return error.what();
  }
  return "routed";
}

std::vector<Route> down_to_memory(unsigned count) {
  std::vector<Route> routes(count);
  for (unsigned n = 0; n < count; ++n) routes[n] = {out(0, 2 + n / 2, n % 2), in(0, 1, n)};
  return routes;
}

}  // namespace

TEST_CASE("a broadcast takes shortest paths, and shares its trunk") {
  std::vector<Route> routes(4);
  for (unsigned row = 2; row < 6; ++row) routes[row - 2] = {out(0, 0), in(0, row)};
  const Switches switches = routed(npu1, routes);
  for (const auto& [end, wires] : follow(npu1, switches, end_of(out(0, 0)), {}))
    CHECK(wires == end.first.row);
  CHECK(switches.at({0, 1}).circuits.size() == 1);
  CHECK(switches.at({0, 0}).shim_dmas == std::set{out(0, 0)});
}

TEST_CASE("four circuits run south, and a fifth goes round by the next column if there is one") {
  routed(one_column, down_to_memory(4));
  CHECK(refusal(one_column, down_to_memory(5))
            .ends_with("tile (0, 2) has 4 ports to the South, and other flows fill them all"));
  CHECK(routed(npu2, down_to_memory(6)).contains({1, 0}));
}

TEST_CASE("packets share wires only where they meet anyway, and their ids differ") {
  std::vector<Route> routes = down_to_memory(6);
  for (unsigned n = 0; n < 6; ++n) routes[n].packet_id = n;
  CHECK(refusal(one_column, routes) != "routed");
  for (Route& each : routes) each.to = in(0, 1);
  CHECK(routed(one_column, routes).at({0, 1}).packet_masters.at({Bundle::dma, 0}).drops_header);
  for (Route& each : routes) each.packet_id = 7;
  CHECK(refusal(one_column, routes) != "routed");
}

TEST_CASE("a slave sorts many ids with few rules, but has only four") {
  std::vector<Route> routes(32);
  for (unsigned id = 0; id < 32; ++id) routes[id] = {out(0, 2), in(0, 1, id % 4), id};
  CHECK(routed(npu1, routes).at({0, 1}).rules.begin()->second.size() == 4);
  // Ids of odd and of even parity have no bit in common to tell them by.
  routes.resize(8);
  const Port core{{0, 2}, Direction::s2mm, 0, true};
  for (unsigned id = 0; id < 8; ++id)
    routes[id] = {out(0, 2), std::popcount(id) % 2 == 0 ? in(0, 2) : core, id};
  CHECK(refusal(one_column, routes).find("more than 4 rules") != std::string::npos);
}

TEST_CASE("packets that one slave could not sort come by wires of their own") {
  std::vector<Route> routes(8);
  for (unsigned id = 0; id < 8; ++id)
    routes[id] = {out(0, 1, id / 2), in(0, 5, std::popcount(id) % 2), id};
  routed(one_column, routes);
}

TEST_CASE("routes go around what is set by hand, and need not repeat it") {
  Switches by_hand;
  for (unsigned channel = 0; channel < 4; ++channel)
    by_hand[{0, 2}].circuits[{Bundle::south, channel}] = {Bundle::north, channel};
  CHECK(refusal(one_column, down_to_memory(1), by_hand).ends_with("lead there"));
  by_hand[{0, 2}].circuits.erase({Bundle::south, 2});
  const Switches once = routed(one_column, down_to_memory(1), by_hand);
  CHECK(once.at({0, 1}).circuits.at({Bundle::dma, 0}) == SwitchPort{Bundle::north, 2});
  CHECK(routed(one_column, down_to_memory(1), once).at({0, 2}).circuits.size() == 4);
}

TEST_CASE("a route needs ends that exist, and a circuit has them to itself") {
  CHECK(refusal(npu1, {{out(0, 0, 2), in(0, 1)}}).ends_with("has no MM2S 2 of tile (0, 0)"));
  CHECK(refusal(npu1, {{out(0, 0), in(4, 1)}}).ends_with("has no S2MM 0 of tile (4, 1)"));
  CHECK(refusal(npu1, {{out(0, 0), in(0, 1)}, {out(0, 2), in(0, 1)}})
            .ends_with("share S2MM 0 of tile (0, 1) with another flow"));
  CHECK(refusal(npu1, {{out(0, 0), in(0, 1), 3}, {out(0, 0), in(0, 2)}})
            .ends_with("share MM2S 0 of tile (0, 0) with another flow"));
}

TEST_CASE("crowded random routes each reach their own ends") {
  std::mt19937 random(15);
  std::vector<Port> sources, ends;
  for (unsigned number = 0; number < npu1.columns * array_rows * 2; ++number) {
    sources.push_back(out(number / 12, number / 2 % 6, number % 2));
    ends.push_back(in(number / 12, number / 2 % 6, number % 2));
  }
  for (int trial = 0; trial < 10; ++trial) {
    std::ranges::shuffle(sources, random);
    std::ranges::shuffle(ends, random);
    std::vector<Route> routes(40);
    for (unsigned n = 0; n < 28; ++n) routes[n] = {sources[n % 22], ends[n]};
    for (unsigned n = 28; n < 40; ++n)
      routes[n] = {sources[22 + random() % 6], ends[28 + random() % 4], n % 32};
    routed(npu1, routes);
  }
}

}  // namespace tilesim::models::aie
