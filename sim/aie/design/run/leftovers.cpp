#include "sim/aie/design/run/leftovers.hpp"

#include <fmt/format.h>

#include <variant>

#include "sim/aie/design_traps.hpp"
#include "sim/base/wording.hpp"

namespace tilesim::design {
namespace {

using models::aie::Activity;
using models::aie::ArrayState;

// An actor, or one of the design's buffers.
using Node = std::variant<Port, std::size_t>;

// It sends a buffer over and over, or before anyone has asked for it, as no lock holds it back.
bool resends(const Port& port, const ArrayState& state) {
  if (port.is_core || port.direction == Direction::s2mm || port.tile.kind() == TileKind::shim)
    return false;
  const Activity& activity = state.actors.at(port);
  return activity.lock_request >= 0 || state.channels.at(port).releases.contains(activity.lock);
}

std::multimap<Node, Node> data_flow(const DispatchRecord& record, const ArrayState& state) {
  const Design& design = record.device.design;
  std::multimap<Node, Node> edges(state.streams.begin(), state.streams.end());
  const auto add = [&](const Port& actor, std::size_t buffer, bool writes) {
    if (writes) edges.emplace(actor, buffer);
    if (!writes && !resends(actor, state)) edges.emplace(buffer, actor);
  };
  for (const auto& [from, to] : state.cascades) {
    if (design.topology.cascades.contains(from)) edges.emplace(core_port(from), core_port(to));
  }
  for (const Chain& chain : design.chains) {
    for (const Transfer& transfer : chain.transfers) {
      if (transfer.buffer.kind == Value::Kind::buffer)
        add(chain.port, transfer.buffer.number, chain.port.direction == Direction::s2mm);
    }
  }
  for (const auto& [buffer, port] : record.sequence.uses.at(&design).moved)
    add(port, buffer, port.direction == Direction::s2mm);
  for (const CoreFunction& function : record.device.source.functions) {
    const Port core = core_port(function.tile);
    for (const auto& [fifo, end] : design.cores.at(function.tile).fifos) {
      for (const std::size_t buffer : end.buffers) add(core, buffer, fifo.second);
    }
    for (const std::size_t buffer : function.buffers) {
      if (buffer < design.declared_buffers) add(core, buffer, true), add(core, buffer, false);
    }
  }
  return edges;
}

std::set<Node> fed_by_host(const DispatchRecord& record, const ArrayState& state) {
  const std::multimap<Node, Node> edges = data_flow(record, state);
  std::vector<Node> pending;
  for (const auto& [port, channel] : state.channels) {
    if (port.tile.kind() == TileKind::shim && port.direction == Direction::mm2s &&
        channel.has_started)
      pending.emplace_back(port);
  }
  std::set<Node> reached(pending.begin(), pending.end());
  while (!pending.empty()) {
    const auto [first, last] = edges.equal_range(pending.back());
    pending.pop_back();
    for (auto edge = first; edge != last; ++edge) {
      if (reached.insert(edge->second).second) pending.push_back(edge->second);
    }
  }
  return reached;
}

// Words that have come for an actor, or that it is in the middle of moving.
std::uint64_t words_waiting_at(const Port& port, const ArrayState& state) {
  const Activity& activity = state.actors.at(port);
  const auto& channel = state.channels.at(port);
  const auto [moved, expected] = channel.descriptor;
  const bool is_shim = port.tile.kind() == TileKind::shim;
  if (port.is_core || port.direction == Direction::s2mm)
    return channel.held + (is_shim ? 0 : moved);
  if (activity.state != Activity::State::stream) return 0;
  if (is_shim) return channel.owed.value_or(0);
  return expected - moved + expected * (state.locks.at(activity.lock) / -activity.lock_request);
}

}  // namespace

void report_leftovers(const DispatchRecord& record, const ArrayState& state,
                      report::FindingLog& log) {
  const Design& design = record.device.design;
  const std::set<Node> fed = fed_by_host(record, state);
  struct Leftover {
    SourceLocation place;
    std::uint64_t words = 0;
  };
  std::map<std::string, Leftover> leftovers;  // By the name of a FIFO, or else of a port.
  const auto add = [&](const std::string& name, const SourceLocation& place, std::uint64_t words) {
    if (words != 0) leftovers.try_emplace(name, place).first->second.words += words;
  };

  for (const auto& [port, activity] : state.actors) {
    if (!fed.contains(port)) continue;
    const bool has_name = design.channel_names.contains(port);
    add(has_name ? "'" + design.channel_names.at(port) + "'" : to_string(port),
        record.place_of(port), words_waiting_at(port, state));
  }
  for (const auto& [tile, core] : design.cores) {
    for (const auto& [fifo, end] : core.fifos) {
      const auto& [name, produces] = fifo;
      if (produces || !end.has_locks || !fed.contains(end.buffers.front())) continue;
      const NamedLock& lock = design.locks[end.acquires];
      const TileBuffer& object = design.buffers[end.buffers.front()];
      const int waiting = std::max(state.locks.at(lock.id()) - lock.initial, 0) / end.repeats;
      add(fmt::format("'{}'", name), object.place.location(), waiting * object.type.bytes() / 4);
    }
  }
  for (const auto& [name, leftover] : leftovers) {
    log.note(
        trap::leftover_data, leftover.place,
        fmt::format("the sequence ends with {} left in {}, where the next dispatch will find them",
                    counted(leftover.words, "word"), name));
  }
}

}  // namespace tilesim::design
