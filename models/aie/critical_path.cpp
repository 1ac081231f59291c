#include "models/aie/critical_path.hpp"

#include <span>
#include <utility>

namespace tilesim::models::aie {
namespace {

using Step = DependenceGraph::Step;

std::uint32_t work_of(const Step& step, std::uint32_t previous_end, std::span<const Step> steps) {
  return step.end - std::max(previous_end, steps[step.awaited].end);
}

// The steps that one actor has awaited for one resource, in its last few turns.
struct Turns {
  Resource resource;
  std::vector<std::uint32_t> awaited;
  std::size_t oldest = 0;

  std::uint32_t exchange(std::uint32_t step) {
    if (oldest == awaited.size()) oldest = 0;
    return std::exchange(awaited[oldest++], step);
  }
};

}  // namespace

CriticalPath critical_path(const DependenceGraph& graph) {
  const std::span steps = graph.steps;
  std::vector<std::uint32_t> previous(steps.size()), latest(graph.actors.size());
  for (std::size_t index = 1; index < steps.size(); ++index)
    previous[index] = std::exchange(latest[steps[index].actor], index);

  CriticalPath path{ByWork<std::uint64_t>(graph.actors.size())};
  std::size_t index =
      graph.is_cut ? std::ranges::max_element(steps, {}, &Step::end) - steps.begin() : latest[0];
  path.length = steps[index].end;
  while (index != 0) {
    const Step& step = steps[index];
    const bool was_held_up = steps[step.awaited].end > steps[previous[index]].end;
    if (was_held_up) ++path.waits[step.resource];
    index = was_held_up ? step.awaited : previous[index];
    path.cycles[step.actor][static_cast<unsigned>(step.work)] += step.end - steps[index].end;
  }
  return path;
}

ByWork<std::uint64_t> all_work(const DependenceGraph& graph) {
  ByWork<std::uint64_t> cycles(graph.actors.size());
  std::vector<std::uint32_t> ends(graph.actors.size());
  for (const Step& step : graph.steps) {
    cycles[step.actor][static_cast<unsigned>(step.work)] +=
        work_of(step, std::exchange(ends[step.actor], step.end), graph.steps);
  }
  return cycles;
}

std::uint64_t replay(const DependenceGraph& graph, const WhatIf& change) {
  struct Actor {
    std::uint32_t old_end = 0;
    double end = 0;
    std::vector<Turns> turns = {};
  };
  std::vector<Actor> actors(graph.actors.size());
  std::vector<double> ends(graph.steps.size());
  double last = 0;
  for (std::size_t index = 1; index < graph.steps.size(); ++index) {
    const Step& step = graph.steps[index];
    Actor& actor = actors[step.actor];
    std::uint32_t awaited = step.awaited;
    if (step.resource != 0 && !change.slack.empty()) {
      auto turns = std::ranges::find(actor.turns, step.resource, &Turns::resource);
      if (turns == actor.turns.end()) {
        const auto slack = change.slack.find(step.resource);
        const unsigned count = slack == change.slack.end() ? 0 : slack->second;
        turns = actor.turns.insert(turns, {step.resource, std::vector<std::uint32_t>(count)});
      }
      if (!turns->awaited.empty()) awaited = turns->exchange(awaited);
    }
    const double work = work_of(step, std::exchange(actor.old_end, step.end), graph.steps);
    const float cut = change.cuts[step.actor][static_cast<unsigned>(step.work)];
    ends[index] = actor.end = std::max(actor.end, ends[awaited]) + work * (1 - cut);
    // Whatever the controller awaits, it must still await in the end.
    if (step.actor == 0 || graph.is_cut) last = std::max({last, actor.end, ends[step.awaited]});
  }
  return static_cast<std::uint64_t>(last);
}

}  // namespace tilesim::models::aie
