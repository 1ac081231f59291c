#include "sim/aie/design/run/bottleneck.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/aie/timing.hpp"
#include "sim/aie/design/run/depth_advice.hpp"

namespace tilesim::design {
namespace {

using models::aie::DependenceGraph;
using Kinds = std::initializer_list<Work>;

constexpr Kinds moving{Work::stream, Work::host_memory, Work::short_runs};

std::uint64_t sum_of(const auto& cycles, Kinds kinds) {
  std::uint64_t sum = 0;
  for (const Work kind : kinds) sum += cycles[static_cast<unsigned>(kind)];
  return sum;
}

bool is_near(std::uint64_t figure, std::uint64_t most) { return figure >= most - most / 10; }

class Adviser {
 public:
  Adviser(const DispatchRecord& record, const DependenceGraph& graph)
      : experiments_(record, graph), record_(record), graph_(graph) {
    for (const DependenceGraph::Step& step : graph.steps)
      tasks_[step.actor] += step.work == Work::task_start && is_shim(step.actor);
  }

  [[nodiscard]] std::vector<Bottleneck::Part> parts() const {
    std::vector<Bottleneck::Part> parts;
    for (std::size_t actor = 0; actor < graph_.actors.size(); ++actor) {
      for (unsigned kind = 0; kind < models::aie::kinds_of_work; ++kind) {
        if (const std::uint64_t cycles = experiments_.path.cycles[actor][kind])
          parts.push_back({static_cast<Work>(kind), name_of(actor), experiments_.scaled(cycles)});
      }
    }
    std::ranges::stable_sort(parts, std::greater(), &Bottleneck::Part::cycles);
    return parts;
  }

  [[nodiscard]] std::string bottleneck() const {
    struct Suspect {
      std::uint64_t cycles;
      std::string name;
    };
    const Suspect suspects[] = {{on_path({Work::sequence, Work::task_start}), "the sequence"},
                                {on_path({Work::host_memory, Work::short_runs}), "host memory"},
                                {on_path({Work::compute}), name_of(most_critical({Work::compute}))},
                                {on_path({Work::stream}), name_of(most_critical({Work::stream}))}};
    return std::ranges::max(suspects, {}, &Suspect::cycles).name;
  }

  [[nodiscard]] std::vector<Advice> advice() const {
    std::vector<Advice> all;
    for (std::optional<Advice>& advice :
         std::array{faster_cores(), more_channels(), fewer_bytes(), longer_runs(), fewer_tasks(),
                    later_awaits(), advise_on_depths(experiments_)}) {
      if (advice && experiments_.matters(advice->cycles_saved)) all.push_back(std::move(*advice));
    }
    std::ranges::stable_sort(all, std::greater(), &Advice::cycles_saved);
    return all;
  }

  [[nodiscard]] double examined() const {
    return graph_.is_cut ? static_cast<double>(experiments_.path.length) /
                               static_cast<double>(record_.outcome.cycles)
                         : 1;
  }

 private:
  // ---- The levers

  [[nodiscard]] std::optional<Advice> faster_cores() const {
    if (!could_matter({Work::compute})) return std::nullopt;
    WhatIf change(graph_);
    const auto names = halve_busiest(change, most_critical({Work::compute}), {Work::compute});
    return Advice{"faster-cores",
                  fmt::format("halve the cycles of {}, by a faster kernel or twice the cores",
                              and_others(names, "as busy")),
                  experiments_.gain(change), names};
  }

  // A shim's channel that is split needs twice the commands, and the new channels get their first
  // tasks after all the old ones.
  [[nodiscard]] std::optional<Advice> more_channels() const {
    if (!could_matter({Work::stream})) return std::nullopt;
    WhatIf change(graph_);
    const std::size_t first = most_critical({Work::stream});
    const auto names = halve_busiest(change, first, moving);
    std::uint64_t gain = experiments_.gain(change);
    unsigned all_tasks = 0, new_tasks = 0, new_channels = 0;
    for (std::size_t actor = 0; actor < tasks_.size(); ++actor) {
      all_tasks += tasks_[actor];
      if (tasks_[actor] == 0 || !is_near(words_of(actor), words_of(first))) continue;
      new_tasks += tasks_[actor];
      ++new_channels;
    }
    if (new_tasks != 0) {
      gain -=
          std::min(gain, sum_of(experiments_.work[0], {Work::sequence}) * new_channels / all_tasks);
      cut(change, 0, {Work::sequence}, -static_cast<double>(new_tasks) / all_tasks);
      gain = std::min(gain, experiments_.gain(change));
    }
    return Advice{
        "more-channels",
        fmt::format("spread the words of {} over twice the channels", and_others(names, "as busy")),
        gain, names};
  }

  [[nodiscard]] std::optional<Advice> fewer_bytes() const {
    if (!could_matter({Work::host_memory, Work::short_runs})) return std::nullopt;
    WhatIf change(graph_);
    for (std::size_t actor = 0; actor < graph_.actors.size(); ++actor) {
      if (is_shim(actor) ||
          sum_of(experiments_.work[actor], {Work::host_memory, Work::short_runs}) != 0)
        cut(change, actor, moving, 0.5);
    }
    const std::uint64_t cycles = record_.outcome.cycles, host_cycles = record_.outcome.host_cycles;
    std::string text = "halve the bytes to and from the host, by reuse in the array";
    // A narrower type leaves as many runs.
    if (on_path({Work::short_runs}) < on_path({Work::host_memory})) text += " or narrower types";
    if (is_near(record_.outcome.contiguous_host_cycles, cycles))
      text += "; more channels would gain nothing";
    return Advice{"fewer-bytes", text, experiments_.gain(change, host_cycles / 2)};
  }

  [[nodiscard]] std::optional<Advice> longer_runs() const {
    if (!could_matter({Work::short_runs})) return std::nullopt;
    const unsigned rate = record_.device.design.topology.device.timing().stream_words_per_cycle;
    WhatIf change(graph_);
    std::vector<std::string> names;
    for (std::size_t actor = 0; actor < graph_.actors.size(); ++actor) {
      if (sum_of(experiments_.work[actor], {Work::short_runs}) == 0) continue;
      const double spent = experiments_.scaled(sum_of(experiments_.work[actor], moving));
      cut(change, actor, moving, std::max(0.0, 1 - words_of(actor) / spent / rate));
      names.push_back(name_of(actor));
    }
    return Advice{"longer-runs",
                  fmt::format("store the host's data in the order of the transfers of {}",
                              and_others(names, "like it")),
                  experiments_.gain(change, record_.outcome.contiguous_host_cycles), names};
  }

  // The first task of each channel stays.
  [[nodiscard]] std::optional<Advice> fewer_tasks() const {
    if (!could_matter({Work::sequence, Work::task_start})) return std::nullopt;
    WhatIf change(graph_);
    unsigned all = 0, merged = 0;
    for (std::size_t actor = 0; actor < tasks_.size(); ++actor) {
      if (tasks_[actor] > 1) cut(change, actor, {Work::task_start}, 0.5);
      all += tasks_[actor];
      merged += tasks_[actor] / 2;
    }
    if (merged == 0) return std::nullopt;
    cut(change, 0, {Work::sequence}, static_cast<double>(merged) / all);
    return Advice{"fewer-tasks", "halve the sequence's tasks, by larger transfers or repeats",
                  experiments_.gain(change)};
  }

  [[nodiscard]] std::optional<Advice> later_awaits() const {
    std::uint64_t waits = 0;
    for (const auto& [resource, count] : experiments_.path.waits)
      waits += DependenceGraph::is_token(resource) ? count : 0;
    if (waits < 2) return std::nullopt;  // The path of any dispatch ends with one.
    WhatIf change(graph_);
    for (std::size_t actor = 0; actor < graph_.actors.size(); ++actor)
      change.slack[DependenceGraph::tokens_of(actor)] = 1;
    return Advice{"later-awaits",
                  "start the next tasks before each await, unless they read what it waits for",
                  experiments_.gain(change)};
  }

  // ---- Their means

  // To relieve one actor gains nothing while others are as busy, so they go with it. Names them
  // all.
  std::vector<std::string> halve_busiest(WhatIf& change, std::size_t first, Kinds kinds) const {
    std::vector<std::string> names{name_of(first)};
    for (std::size_t actor = 0; actor < graph_.actors.size(); ++actor) {
      if (!is_near(sum_of(experiments_.work[actor], kinds),
                   sum_of(experiments_.work[first], kinds)))
        continue;
      cut(change, actor, kinds, 0.5);
      if (actor != first) names.push_back(name_of(actor));
    }
    return names;
  }

  static void cut(WhatIf& change, std::size_t actor, Kinds kinds, double share) {
    for (const Work kind : kinds) change.cuts[actor][static_cast<unsigned>(kind)] = share;
  }

  [[nodiscard]] std::uint64_t on_path(Kinds kinds) const {
    std::uint64_t sum = 0;
    for (const auto& cycles : experiments_.path.cycles) sum += sum_of(cycles, kinds);
    return experiments_.scaled(sum);
  }
  [[nodiscard]] bool could_matter(Kinds kinds) const {
    return experiments_.matters(on_path(kinds) / 2);
  }
  [[nodiscard]] std::size_t most_critical(Kinds kinds) const {
    const auto& all = experiments_.path.cycles;
    return std::ranges::max_element(all, {},
                                    [&](const auto& cycles) { return sum_of(cycles, kinds); }) -
           all.begin();
  }

  [[nodiscard]] bool is_shim(std::size_t actor) const {
    return actor != 0 && graph_.actors[actor]->tile.kind() == TileKind::shim;
  }
  [[nodiscard]] std::uint64_t words_of(std::size_t actor) const {
    const auto& ran = record_.outcome.actors;
    const auto found = actor == 0 ? ran.end() : ran.find(*graph_.actors[actor]);
    return found == ran.end() ? 0 : found->second.words;
  }
  [[nodiscard]] std::string name_of(std::size_t actor) const {
    return actor == 0 ? "the sequence" : record_.describe(*graph_.actors[actor]);
  }

  const Experiments experiments_;
  const DispatchRecord& record_;
  const DependenceGraph& graph_;
  std::vector<unsigned> tasks_ = std::vector<unsigned>(graph_.actors.size());  // Of shims only.
};

}  // namespace

Bottleneck find_bottleneck(const DispatchRecord& record, const DependenceGraph& graph) {
  const Adviser adviser(record, graph);
  return {adviser.bottleneck(), adviser.parts(), adviser.advice(), adviser.examined()};
}

}  // namespace tilesim::design
