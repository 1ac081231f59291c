#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/fifos/pools.hpp"

namespace tilesim::design {

FifoParts read_rearm_binding(const Op& op, const Design& design) {
  const auto tiles = op.terms().at("channels").inside("(").before(":").items();
  const auto locks = op.terms().at("locks").inside("(").before(":").items();
  const auto directions = array_items(op.required("channel_dirs"), tiles.size());
  const auto channels = array_items(op.required("channel_indices"), tiles.size());
  const auto values = array_items(op.required("lock_inits"), locks.size());

  FifoParts parts;
  for (std::size_t at = 0; at < tiles.size(); ++at) {
    const TileId tile = design.tile(tiles[at][0]);
    if (tile.kind() == TileKind::shim)
      exceed(tiles[at].place(), "the sequence starts a shim's channels, so none is re-armed");
    parts.channels.push_back(
        {tile, static_cast<Direction>(directions[at][0].integer(0, 1)),
         static_cast<unsigned>(channels[at][0].integer(0, tile.traits().channels - 1))});
  }
  for (std::size_t at = 0; at < locks.size(); ++at) {
    parts.locks.push_back(design.scope.index(locks[at][0], Value::Kind::lock));
    parts.lock_values.push_back(values[at][0].integer(0, models::aie::max_lock_value));
  }
  if (!op.attribute("head_bd_ids") && !op.attribute("repeat_counts")) return parts;

  const auto heads = array_items(op.required("head_bd_ids"), tiles.size());
  const auto repeats = array_items(op.required("repeat_counts"), tiles.size());
  for (std::size_t at = 0; at < tiles.size(); ++at) {
    models::aie::Task task;
    task.first = heads[at][0].integer(0, parts.channels[at].tile.traits().descriptors - 1);
    task.repeats = repeats[at][0].integer(0, models::aie::Task::max_repeats);
    parts.queue_words.push_back(task.word());
  }
  return parts;
}

}  // namespace tilesim::design
