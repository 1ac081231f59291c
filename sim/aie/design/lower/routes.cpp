#include <fmt/format.h>

#include "sim/aie/design/lower/readers.hpp"

// IRON prints these for a flow whose channels it leaves to the compiler.
namespace tilesim::design {
namespace {

using Kind = Term::Kind;

struct Endpoint {
  const Op* op;
  Port port;
  bool is_pinned;
  bool is_routed = false;
};

using Endpoints = std::map<std::string_view, Endpoint>;

Endpoint read_endpoint(const Op& op, const Design& design) {
  const TileId tile = design.tile(op.terms().inside("(")[0]);
  const bool is_core = op.terms().has("Core");
  if (!is_core && !op.terms().has("DMA"))
    refuse(op.place, fmt::format("an endpoint at port '{}'", op.terms()[2].text));
  const auto channel = op.number("channelIndex");
  if (is_core && (tile.kind() != TileKind::compute || channel.value_or(0) != 0))
    exceed(op.place, "only a core has a stream port, and that is number 0");
  return {&op,
          {tile, Direction::s2mm, static_cast<unsigned>(channel.value_or(0)), is_core},
          channel || is_core};
}

Endpoint& endpoint_named(const Term& name, Endpoints& endpoints) {
  const auto found = endpoints.find(name.read());
  if (found == endpoints.end())
    reject(name.place, fmt::format("no 'aie.route_endpoint' is called '{}'", name.text));
  return found->second;
}

void take_channel(std::string_view name, Endpoint& endpoint, std::set<Port>& taken,
                  Design& design) {
  Port& port = endpoint.port;
  if (!endpoint.is_routed) reject(endpoint.op->place, "no 'aie.route' names this endpoint");
  while (!taken.insert(port).second && !endpoint.is_pinned) ++port.channel;
  if (port.channel >= port.tile.traits().channels) {
    exceed(endpoint.op->place,
           fmt::format("tile {} has no such DMA channel left", to_string(port.tile)));
  }
  if (port.is_core) return;
  design.shim_channels[name] = port;
  design.channel_names[port] = name;
}

}  // namespace

void read_routes(const FifoDeclarations& declarations, Design& design) {
  Endpoints endpoints;
  std::vector<std::string_view> names;
  for (const Op& op : design.op->region()) {
    if (op.name != "aie.route_endpoint") continue;
    names.push_back(op.terms().first(Kind::symbol).text);
    if (!endpoints.emplace(names.back(), read_endpoint(op, design)).second)
      reject(op.place, "this name is taken");
  }
  std::vector<std::tuple<Place, const Port*, const Port*>> circuits;
  for (const Op& op : design.op->region()) {
    if (op.name != "aie.route") continue;
    Endpoint& from = endpoint_named(op.terms().at("from")[0], endpoints);
    from.port.direction = Direction::mm2s;
    from.is_routed = true;
    for (const Terms& item : op.terms().at("to").inside("[").items()) {
      Endpoint& to = endpoint_named(item[0], endpoints);
      to.is_routed = true;
      circuits.emplace_back(op.place, &from.port, &to.port);
    }
  }

  std::set<Port> taken = ports_in_use(design);
  for (const Fifo& fifo : declarations.fifos) {
    for (const Fifo::End& end : fifo.ends) {
      const Direction direction = &end == fifo.ends.data() ? Direction::mm2s : Direction::s2mm;
      if (end.channel) taken.insert({end.tile, direction, *end.channel});
    }
  }
  std::ranges::stable_partition(names, [&](auto name) { return endpoints.at(name).is_pinned; });
  for (const std::string_view name : names) take_channel(name, endpoints.at(name), taken, design);
  for (const auto& [place, from, to] : circuits) {
    if (to->direction != Direction::s2mm) reject(place, "an endpoint sends or receives, not both");
    add_route({*from, *to}, place, design);
  }
  for (Chain& chain : design.chains) {
    if (chain.endpoint.empty()) continue;
    const Port& port = endpoint_named({Kind::symbol, chain.endpoint, chain.place}, endpoints).port;
    if (port.is_core || port.tile != chain.port.tile || port.direction != chain.port.direction)
      reject(chain.place, fmt::format("'{}' is {}", chain.endpoint, to_string(port)));
    chain.port = port;
    chain.endpoint = {};
  }
}

}  // namespace tilesim::design
