#include "sim/aie/design/run/depth_advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "sim/aie/design/run/alike.hpp"
#include "sim/aie/design/run/memory_map.hpp"

namespace tilesim::design {
namespace {

using models::aie::DependenceGraph;
using models::aie::LockId;
using End = LoweredFifo::End;

// Each costs a pass over the graph.
constexpr std::size_t most_families = 12;
constexpr unsigned most_objects_added = 16;
// A core picks each object by a switch over all of its ring's. From our schedules of such loops.
constexpr double cycles_of_a_case = 5;

// A ring of objects, with the ends that share it.
struct Ring {
  std::vector<std::pair<const LoweredFifo*, const End*>> ends;

  // In a link, the one that sees each object whole. Its depth is the ring's.
  [[nodiscard]] auto owner() const {
    return std::ranges::max(ends, {}, [](const auto& end) { return end.second->object_bytes; });
  }
};

// Rings that play one part in each column or core. To deepen only some of them would gain nothing.
struct Family {
  std::vector<Ring> rings;
  std::vector<models::aie::Resource> empty_locks;
  std::int64_t waits = 0;  // Of the critical path, for an empty object.
};

// The likeliest first. One that is off the critical path may come onto it once another is deeper.
std::vector<Family> families_of(const Experiments& experiments) {
  const Design& design = experiments.record.device.design;
  std::map<std::pair<TileId, std::string_view>, Ring> rings;
  for (const LoweredFifo& fifo : design.fifos) {
    for (const End& end : fifo.ends) {
      if (!end.locks.empty() && end.repeats == 1 && end.tile.kind() != TileKind::shim)
        rings[{design.locks[end.locks.front().empty].tile, end.pool}].ends.emplace_back(&fifo,
                                                                                        &end);
    }
  }
  std::map<std::tuple<std::string, bool, TileKind, unsigned>, Family> alike;
  for (const auto& [place, ring] : rings) {
    const auto [fifo, owner] = ring.owner();
    Family& family = alike[{report::without_numbers(fifo->name), owner == &fifo->ends.front(),
                            owner->tile.kind(), owner->depth}];
    family.rings.push_back(ring);
    for (const auto& [unused, end] : ring.ends) {
      for (const auto& [empty, full] : end->locks)
        family.empty_locks.push_back(DependenceGraph::count_of(design.locks[empty].id()));
    }
  }
  std::vector<Family> families;
  families.reserve(alike.size());
  for (auto& [key, family] : alike) {
    for (const auto& [resource, waits] : experiments.path.waits)
      family.waits += std::ranges::count(family.empty_locks, resource) != 0 ? waits : 0;
    families.push_back(std::move(family));
  }
  std::ranges::stable_sort(families, {}, [](const Family& family) {
    return std::pair(-family.waits, family.rings.front().owner().second->depth);
  });
  return families;
}

// Whether the tiles have the memory and the descriptors for so many more objects in each ring.
bool has_room(const DeviceCode& device, std::span<const Family> families, unsigned added) {
  // A memory tile's even channels have half of its descriptors, and its odd ones the rest.
  const auto half_of = [](const Port& port) {
    return std::pair(port.tile, port.tile.kind() == TileKind::memory ? port.channel % 2 : 0);
  };
  DesignResult map;
  add_memory_map(device, map);
  std::map<TileId, std::uint64_t> bytes;
  for (const auto* regions : {&map.buffers, &map.reserved}) {
    for (const MemoryRegion& region : *regions) bytes[region.tile] += region.bytes;
  }
  std::map<std::pair<TileId, unsigned>, std::size_t> descriptors;
  for (const Chain& chain : device.design.chains)
    descriptors[half_of(chain.port)] += chain.transfers.size();

  bool fits = true;
  for (const Family& family : families) {
    for (const Ring& ring : family.rings) {
      const End& owner = *ring.owner().second;
      const TileId tile = device.design.locks[owner.locks.front().empty].tile;
      const models::aie::TileTraits& traits = tile.traits();
      bytes[tile] += added * owner.object_bytes;
      fits &= bytes[tile] <= traits.memory_bytes;
      for (const auto& [fifo, end] : ring.ends) {
        if (!end->port) continue;
        const std::size_t used = descriptors[half_of(*end->port)] += added * end->locks.size();
        fits &= used <= traits.descriptors / (tile.kind() == TileKind::memory ? 2 : 1);
      }
    }
  }
  return fits;
}

WhatIf deepened(const DependenceGraph& graph, std::span<const Family> families, unsigned added) {
  WhatIf change(graph);
  for (const Family& family : families) {
    for (const models::aie::Resource lock : family.empty_locks) change.slack[lock] = added;
  }
  return change;
}

// The share by which each actor's compute grows for each object that the rings gain.
std::vector<double> costs_of_choosing(const Experiments& experiments,
                                      std::span<const Family> families) {
  const DependenceGraph& graph = experiments.graph;
  const Design& design = experiments.record.device.design;
  std::vector<std::uint32_t> turns(std::numeric_limits<models::aie::Resource>::max() + 1);
  for (const DependenceGraph::Step& step : graph.steps) ++turns[step.resource];
  std::map<TileId, double> cycles;
  for (const Family& family : families) {
    for (const Ring& ring : family.rings) {
      for (const auto& [fifo, end] : ring.ends) {
        const LockId lock = design.locks[end->locks.front().empty].id();
        cycles[end->tile] += cycles_of_a_case * turns[DependenceGraph::count_of(lock)];
      }
    }
  }
  std::vector<double> shares(graph.actors.size());
  for (std::size_t actor = 1; actor < shares.size(); ++actor) {
    const auto compute = experiments.work[actor][static_cast<unsigned>(Work::compute)];
    if (compute != 0)
      shares[actor] = cycles[graph.actors[actor]->tile] / static_cast<double>(compute);
  }
  return shares;
}

// "'c0' and 7 like it to 3 at each producer's compute tile".
std::string describe(const Family& family, unsigned added) {
  std::vector<std::string> names;
  for (const Ring& ring : family.rings) {
    const std::string name = fmt::format("'{}'", ring.owner().first->name);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  const auto [fifo, owner] = family.rings.front().owner();
  std::string text = fmt::format("{} to {}", and_others(names, "like it"), owner->depth + added);
  if (!owner->port) return text;
  if (family.rings.size() == 1) return text + " at tile " + to_string(owner->tile);
  return fmt::format("{} at each {}'s {}", text,
                     owner == &fifo->ends.front() ? "producer" : "consumer",
                     owner->tile.traits().name);
}

Advice advice_for(std::span<const Family> families, unsigned added, std::uint64_t gain) {
  Advice advice{"deeper-fifos", "", gain};
  std::vector<std::string> parts;
  bool could_be_cut = false;
  for (const Family& family : families) {
    parts.push_back(describe(family, added));
    for (const Ring& ring : family.rings) {
      for (const auto& [fifo, end] : ring.ends) {
        advice.depths.push_back({fifo->name, end->tile, end->depth + added});
        could_be_cut |=
            end->port && end->tile.kind() == TileKind::compute && end->depth + added > 2;
      }
    }
  }
  advice.text = fmt::format("deepen {}{}", fmt::join(parts, ", "),
                            could_be_cut ? " (give a depth for each end, or a core's is cut)" : "");
  return advice;
}

}  // namespace

std::optional<Advice> advise_on_depths(const Experiments& experiments) {
  const DeviceCode& device = experiments.record.device;
  std::vector<Family> chosen;
  for (Family& family : families_of(experiments)) {
    if (chosen.empty() && family.waits == 0) break;
    chosen.push_back(std::move(family));
    if (chosen.size() > most_families || !has_room(device, chosen, 1)) chosen.pop_back();
  }
  if (chosen.empty()) return std::nullopt;

  const auto gain_of = [&](std::span<const Family> families, unsigned added) {
    return experiments.gain(deepened(experiments.graph, families, added));
  };
  unsigned added = 1;
  const auto gain_with_all_room = [&] {
    while (added < most_objects_added && has_room(device, chosen, added + 1)) ++added;
    return gain_of(chosen, added);
  };
  std::uint64_t most = gain_with_all_room();
  if (!experiments.matters(2 * most)) return std::nullopt;
  const auto suffices = [&](std::span<const Family> families, unsigned count) {
    return gain_of(families, count) >= most - most / 10;
  };
  for (std::size_t index = chosen.size(); index-- != 0 && chosen.size() > 1;) {
    std::vector<Family> others = chosen;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
    if (suffices(others, added)) chosen = std::move(others);
  }

  most = gain_with_all_room();  // Those that were dropped leave more.
  if (!experiments.matters(most)) return std::nullopt;
  for (unsigned too_few = 0; too_few + 1 < added;) {
    const unsigned middle = (too_few + added) / 2;
    (suffices(chosen, middle) ? added : too_few) = middle;
  }

  // Where calls are short, the last objects can cost the cores more than they gain.
  const std::vector<double> costs = costs_of_choosing(experiments, chosen);
  const auto net_gain = [&](unsigned count) {
    WhatIf change = deepened(experiments.graph, chosen, count);
    for (std::size_t actor = 0; actor < costs.size(); ++actor)
      change.cuts[actor][static_cast<unsigned>(Work::compute)] = -costs[actor] * count;
    return experiments.gain(change);
  };
  std::uint64_t gain = net_gain(added);
  for (; added > 1; --added) {
    const std::uint64_t with_fewer = net_gain(added - 1);
    if (with_fewer < gain) break;
    gain = with_fewer;
  }
  return advice_for(chosen, added, gain);
}

}  // namespace tilesim::design
