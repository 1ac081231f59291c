#pragma once

#include <map>
#include <set>

#include "models/aie/activity.hpp"

namespace tilesim::models::aie {

struct ChannelState {
  struct Progress {
    std::uint64_t moved = 0, expected = 0;
  };

  bool has_started = false;  ///< Whether it was ever given a task.
  Progress descriptor = {};  ///< Of the one that is running, in words.
  std::optional<std::uint64_t> owed =
      {};                ///< The words that its tasks have yet to move, if they end.
  std::size_t held = 0;  ///< Words that have come for it, and that it has not taken.
  std::vector<Port> full_receivers = {};
  std::set<LockId> releases = {};  ///< The locks that its tasks would release.
};

/// What an array is doing, for explaining why it stands still.
struct ArrayState {
  std::map<Port, Activity> actors;  ///< Every core and channel.
  std::map<Port, ChannelState> channels;
  std::map<LockId, int> locks;
  std::set<std::pair<Port, Port>> streams;  ///< Each source, with each port that it can reach.
  std::map<TileId, TileId> cascades;        ///< From the sender to the receiver.
};

}  // namespace tilesim::models::aie
