#include "sim/aie/design/run/alike.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <set>
#include <utility>

#include "sim/aie/compile/link/core_calls.hpp"
#include "sim/aie/design/run/states.hpp"

namespace tilesim::report {
namespace {

using models::aie::Direction;
using models::aie::Port;
using models::aie::TileId;
using End = ObjectFifo::End;

// A wider gap than this parts two groups. They are shares of the run.
constexpr double busy_gap = 0.05, occupancy_gap = 0.2;

// Parts the items by their keys, and then wherever their measures leave a gap. It keeps their
// order.
template <class Item>
std::vector<Group<Item>> group(const std::vector<const Item*>& items, const auto& key_of,
                               const auto& measure, double gap) {
  std::vector<std::vector<const Item*>> kinds;
  std::map<decltype(key_of(*items.front())), std::size_t> kind_of;
  for (const Item* item : items) {
    const auto [kind, is_new] = kind_of.try_emplace(key_of(*item), kinds.size());
    if (is_new) kinds.emplace_back();
    kinds[kind->second].push_back(item);
  }

  std::vector<Group<Item>> groups;
  for (const std::vector<const Item*>& kind : kinds) {
    std::map<double, std::size_t, std::greater<>> group_at;
    for (const Item* item : kind) group_at[measure(*item)] = 0;
    double above = std::numeric_limits<double>::infinity();
    for (auto& [value, index] : group_at) {
      if (std::exchange(above, value) - value > gap) groups.emplace_back();
      index = groups.size() - 1;
    }
    for (const Item* item : kind) groups[group_at.at(measure(*item))].members.push_back(item);
  }
  return groups;
}

template <class Item>
std::vector<const Item*> pointers_to(const std::vector<Item>& items) {
  std::vector<const Item*> pointers(items.size());
  std::ranges::transform(items, pointers.begin(), [](const Item& item) { return &item; });
  return pointers;
}

// "'a0'", "'a0' and 'a1'" or "'a0' to 'a7'".
template <class Member>
std::string span_of(const std::vector<const Member*>& members, const auto& name_of) {
  std::vector<std::string> names;
  for (const Member* member : members) {
    std::string name = name_of(*member);
    if (names.empty() || name != names.back()) names.push_back(std::move(name));
  }
  if (names.size() == 1) return fmt::format("'{}'", names.front());
  return fmt::format("'{}' {} '{}'", names.front(), names.size() == 2 ? "and" : "to", names.back());
}

// "tile (0, 2)", a whole block as "tiles (0, 2) to (7, 5)", or else the first few.
std::string tile_list(const std::string& noun, const std::set<TileId>& tiles) {
  constexpr std::size_t most_listed = 4;
  const TileId first = *tiles.begin(), last = *tiles.rbegin();
  if (tiles.size() == 1) return noun + ' ' + to_string(first);
  const auto is_within = [&](TileId tile) { return tile.row >= first.row && tile.row <= last.row; };
  if (tiles.size() > 2 && std::ranges::all_of(tiles, is_within) &&
      tiles.size() == std::size_t{last.column - first.column + 1} * (last.row - first.row + 1))
    return fmt::format("{}s {} to {}", noun, to_string(first), to_string(last));

  std::vector<std::string> names(tiles.size());
  std::ranges::transform(tiles, names.begin(), [](TileId tile) { return to_string(tile); });
  if (names.size() > most_listed) {
    names.resize(most_listed);
    names.back() = fmt::format("{} more", tiles.size() - most_listed + 1);
  }
  return fmt::format("{}s {} and {}", noun, fmt::join(names.begin(), names.end() - 1, ", "),
                     names.back());
}

template <class Member>
std::set<TileId> tiles_of(const Group<Member>& actors) {
  std::set<TileId> tiles;
  for (const Actor* actor : actors.members) tiles.insert(actor->port.tile);
  return tiles;
}

// The kernel with the hottest loop. Each core's body is a function of its own, so that tells
// nothing.
std::string main_kernel(const CoreActor& core) {
  for (const Profile::Loop& loop : core.work.profile.loops) {
    if (!loop.schedule.function.starts_with(compile::core_prefix)) return loop.schedule.function;
  }
  return "";
}

std::vector<Group<End>> alike_ends(const std::vector<const ObjectFifo*>& fifos,
                                   const DesignResult& result) {
  std::vector<const End*> ends;
  std::map<const End*, const ObjectFifo*> fifo_of;
  for (const ObjectFifo* fifo : fifos) {
    for (const End& end : fifo->ends) {
      if (end.depth == 0 || (!end.port && !end.produces)) continue;
      ends.push_back(&end);
      fifo_of[&end] = fifo;
    }
  }
  std::vector<Group<End>> groups = group(
      ends,
      [](const End& end) {
        return std::tuple(end.produces, end.tile.kind(), end.depth, end.depth_asked,
                          end.occupancy.cycles.empty());
      },
      [&](const End& end) {
        return result.share(end.full_cycles()) - result.share(end.empty_cycles());
      },
      occupancy_gap);
  for (auto& [name, members] : groups) {
    std::set<TileId> tiles;
    for (const End* end : members) {
      tiles.insert(end->tile);
      if (!end->port) tiles.insert(std::next(end)->tile);
    }
    const End& first = *members.front();
    const char* relation = first.produces ? "out of" : "into";
    name = fmt::format("{}, {} {}",
                       span_of(members, [&](const End& end) { return fifo_of.at(&end)->name; }),
                       first.port ? relation : "shared by", tile_list("tile", tiles));
  }
  return groups;
}

}  // namespace

std::string without_numbers(std::string name) {
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  return name;
}

std::vector<Group<CoreActor>> alike_cores(const DesignResult& result) {
  std::vector<Group<CoreActor>> groups = group(
      pointers_to(result.cores), main_kernel,
      [&](const Actor& core) { return result.share(core.activity[State::busy]); }, busy_gap);
  for (Group<CoreActor>& cores : groups) cores.name = tile_list("core", tiles_of(cores));
  return groups;
}

std::vector<Group<Actor>> alike_channels(const DesignResult& result) {
  // Those of no FIFO come last.
  std::map<Port, std::size_t> fifo_at;
  for (const Actor& channel : result.channels) fifo_at[channel.port] = result.fifos.size();
  for (std::size_t index = 0; index < result.fifos.size(); ++index) {
    for (const End& end : result.fifos[index].ends) {
      if (end.port) fifo_at[*end.port] = index;
    }
  }
  const auto fifo_name = [&](const Actor& channel) {
    const std::size_t index = fifo_at.at(channel.port);
    return index < result.fifos.size() ? result.fifos[index].name : "";
  };
  std::vector<const Actor*> channels = pointers_to(result.channels);
  std::ranges::stable_sort(channels, {}, [&](const Actor* channel) {
    const std::size_t fifo = fifo_at.at(channel->port);
    return std::pair(fifo,
                     fifo < result.fifos.size() && channel->port.direction == Direction::s2mm);
  });

  std::vector<Group<Actor>> groups = group(
      channels,
      [&](const Actor& channel) {
        return std::tuple(without_numbers(fifo_name(channel)), channel.port.tile.kind(),
                          channel.port.direction, channel.activity.words);
      },
      [&](const Actor& channel) { return result.share(channel.activity[State::busy]); }, busy_gap);
  for (Group<Actor>& alike : groups) {
    const Actor& first = *alike.members.front();
    alike.name = first.name;
    if (alike.members.size() == 1) continue;
    alike.name = fmt::format("{} {} of {}", alike.members.size(),
                             first.port.direction == Direction::s2mm ? "S2MM" : "MM2S",
                             tile_list("tile", tiles_of(alike)));
    if (!fifo_name(first).empty())
      alike.name = fmt::format("{} ({})", span_of(alike.members, fifo_name), alike.name);
  }
  return groups;
}

std::vector<FifoFamily> alike_fifos(const DesignResult& result) {
  // The stages of a pipeline are often numbered too, but their kernels differ.
  std::map<TileId, std::string> kernels;
  for (const CoreActor& core : result.cores) kernels[core.port.tile] = main_kernel(core);
  const auto shape = [&](const ObjectFifo& fifo) {
    const End &producer = fifo.ends.front(), &consumer = fifo.ends.back();
    return std::tuple(fifo.device, without_numbers(fifo.name), producer.object_bytes,
                      producer.port.has_value(), producer.tile.kind(), consumer.tile.kind(),
                      kernels[producer.tile], kernels[consumer.tile]);
  };
  std::vector<FifoFamily> families;
  for (const auto& [unnamed, fifos] :
       group(pointers_to(result.fifos), shape, [](const ObjectFifo&) { return 0.0; }, 0)) {
    families.push_back(
        {{span_of(fifos, std::mem_fn(&ObjectFifo::name)), fifos}, alike_ends(fifos, result)});
  }
  return families;
}

}  // namespace tilesim::report
