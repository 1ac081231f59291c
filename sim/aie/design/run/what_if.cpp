#include "sim/aie/design/run/what_if.hpp"

#include <fmt/format.h>

#include <cmath>

namespace tilesim::design {

Experiments::Experiments(const DispatchRecord& record, const models::aie::DependenceGraph& graph)
    : record(record), graph(graph), path(critical_path(graph)) {
  const auto first = std::ranges::find(graph.steps, Work::task_start, [&](const auto& step) {
    const std::optional<Port>& port = graph.actors[step.actor];
    return port && port->tile.kind() == TileKind::shim ? step.work : Work::sequence;
  });
  if (first != graph.steps.end()) host_start_ = first->end;
}

std::uint64_t Experiments::scaled(std::uint64_t cycles) const {
  if (!graph.is_cut) return cycles;
  return std::llround(static_cast<double>(cycles) * static_cast<double>(record.outcome.cycles) /
                      static_cast<double>(path.length));
}

std::uint64_t Experiments::gain(const WhatIf& change, std::uint64_t host_cycles) const {
  const std::uint64_t before = record.outcome.cycles;
  const std::uint64_t after = std::max(scaled(replay(graph, change)), host_start_ + host_cycles);
  return before - std::min(before, after);
}

std::uint64_t Experiments::gain(const WhatIf& change) const {
  return gain(change, record.outcome.host_cycles);
}

std::string and_others(const std::vector<std::string>& names, const char* likeness) {
  if (names.size() <= 2) return fmt::to_string(fmt::join(names, " and "));
  return fmt::format("{} and {} {}", names.front(), names.size() - 1, likeness);
}

}  // namespace tilesim::design
