#include "sim/aie/design/run/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/aie/registers.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using State = Activity::State;

std::string lock_wait(const Design& design, const Activity& activity, const ArrayOutcome& outcome) {
  const auto named = std::ranges::find(design.locks, activity.lock, &NamedLock::id);
  const int request = activity.lock_request;
  return fmt::format("for lock {} of tile {} to {} {}; it holds {}",
                     named == design.locks.end() || named->name.empty()
                         ? std::to_string(activity.lock.index)
                         : "'" + named->name + "'",
                     to_string(activity.lock.tile), request < 0 ? "reach" : "equal",
                     std::abs(request), outcome.locks.at(activity.lock));
}

std::string stream_wait(const Design& design, Port port, const Activity& activity) {
  if (activity.unrouted_packet)
    return fmt::format("to send packet {}, which no flow routes", *activity.unrouted_packet);
  port.direction = activity.is_sending ? Direction::mm2s : Direction::s2mm;
  std::set<std::string> others;
  for (const Route& route : design.topology.routes) {
    if (route.from == port) others.insert(describe(design, route.to));
    if (route.to == port) others.insert(describe(design, route.from));
  }
  if (others.empty()) return "on a stream that no flow connects";
  return fmt::format("{} {}", activity.is_sending ? "to send to" : "for words from",
                     fmt::join(others, " and "));
}

std::string cascade_wait(const Design& design, TileId tile, const Activity& activity) {
  for (const auto& [from, to] : design.topology.cascades) {
    if (activity.is_sending && from == tile)
      return "to send down the cascade to core " + to_string(to);
    if (!activity.is_sending && to == tile) return "for the cascade from core " + to_string(from);
  }
  return "on a cascade that no flow connects";
}

}  // namespace

std::string describe(const Design& design, const Port& port) {
  if (port.is_core) return "core " + to_string(port.tile);
  const auto name = design.channel_names.find(port);
  return name == design.channel_names.end()
             ? to_string(port)
             : fmt::format("'{}' ({})", name->second, to_string(port));
}

Place place_of(const Design& design, const Sequence& sequence, const Port& port) {
  if (port.is_core) return design.cores.at(port.tile).op->place;
  const auto chain = std::ranges::find(design.chains, port, &Chain::port);
  if (chain != design.chains.end()) return chain->place;
  const auto start = std::ranges::find(sequence.commands, queue_address(port), &Command::address);
  return start == sequence.commands.end()
             ? design.op->place
             : sequence.sources[start - sequence.commands.begin()]->place;
}

std::string describe_waits(const Design& design, const Sequence& sequence,
                           const ArrayOutcome& outcome,
                           const std::map<TileId, SourceLocation>& core_places) {
  const Command& stuck = sequence.commands[outcome.commands_done];
  const Port awaited = numbered_channel(tile_at(stuck.address), register_at(stuck.address).index);
  std::string text =
      fmt::format("the sequence waits for {} {}",
                  stuck.kind == Command::Kind::take_token ? "a token from" : "room in the queue of",
                  describe(design, awaited));
  if (const auto found = outcome.channels.find(awaited);
      found == outcome.channels.end() || found->second.state == State::idle) {
    text += ", which has no task left to issue one";
  }
  const auto add = [&](const Port& port, const Activity& activity, const std::string& where) {
    const std::string what = activity.state == State::lock ? lock_wait(design, activity, outcome)
                             : activity.state == State::stream
                                 ? stream_wait(design, port, activity)
                                 : cascade_wait(design, port.tile, activity);
    text += fmt::format("\n  {}{} waits {}", describe(design, port), where, what);
  };
  for (const auto& [tile, activity] : outcome.cores) {
    const SourceLocation& place = core_places.at(tile);
    if (activity.state == State::idle) {
      text += fmt::format("\n  core {} has ended", to_string(tile));
    } else {
      add({.tile = tile, .is_core = true}, activity,
          fmt::format(", at {}:{},", place.file, place.line));
    }
  }
  for (const auto& [port, activity] : outcome.channels) {
    if (activity.state != State::idle) add(port, activity, "");
  }
  return text;
}

}  // namespace tilesim::design
