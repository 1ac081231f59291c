#include "sim/aie/design/run/report.hpp"

#include <fmt/format.h>

#include "sim/aie/kernel/report.hpp"
#include "sim/base/wording.hpp"
#include "sim/report/json.hpp"
#include "sim/report/text.hpp"
#include "sim/report/timeline.hpp"

namespace tilesim::report {
namespace {

using models::aie::Activity;
using State = Activity::State;

constexpr std::array core_states{State::busy, State::lock, State::stream, State::cascade,
                                 State::idle};
constexpr std::array channel_states{State::busy, State::starting, State::lock, State::stream,
                                    State::idle};

const char* name_of(State state) { return Activity::state_names[static_cast<unsigned>(state)]; }

double share(std::uint64_t cycles, const DesignResult& result) {
  return static_cast<double>(cycles) /
         static_cast<double>(std::max<std::uint64_t>(result.total_cycles(), 1));
}

std::string table(std::span<const Actor> actors, std::span<const State> states,
                  const DesignResult& result) {
  if (actors.empty()) return "";
  std::string text;
  for (const State state : states) text += fmt::format("{:>9}", name_of(state));
  for (const Actor& actor : actors) {
    text += '\n';
    for (const State state : states)
      text += fmt::format("{:8.1f}%", 100 * share(actor.activity[state], result));
    text += "  " + actor.name;
  }
  return text + '\n';
}

Json actors_json(std::span<const Actor> actors, std::span<const State> states,
                 const DesignResult& result) {
  Json list = Json::array();
  for (const auto& [port, name, activity] : actors) {
    Json& row = list.emplace_back(
        Json{{"name", name}, {"column", port.tile.column}, {"row", port.tile.row}});
    if (!port.is_core) {
      row["direction"] = port.direction == models::aie::Direction::s2mm ? "S2MM" : "MM2S";
      row["channel"] = port.channel;
      row["bytes"] = 4 * activity.words;
    }
    row["utilisation"] = share(activity[State::busy], result);
    for (const State state : states) row["cycles"][name_of(state)] = activity[state];
  }
  return list;
}

std::string predicted_cycles(const DesignResult& result) {
  const auto [least, most] = std::ranges::minmax(result.cycles);
  const std::string range =
      least == most ? std::to_string(least) : fmt::format("{} to {}", least, most);
  if (result.cycles.size() == 1) return range + " cycles, predicted";
  return fmt::format("{} cycles for each of {} dispatches, predicted", range, result.cycles.size());
}

}  // namespace

std::string summary(const DesignResult& result) {
  std::string text =
      fmt::format("the design on {}: {}\n", name(result.target), predicted_cycles(result));
  text += table(result.cores, core_states, result) + table(result.channels, channel_states, result);
  if (const Actor* busiest = result.bottleneck(); busiest != nullptr && !result.stopped) {
    text += fmt::format("bottleneck: {}, at work for {:.1f}% of the run\n", busiest->name,
                        100 * share(busiest->activity.working(), result));
  }
  text += to_text(result.clamps);
  return text + tally(result.findings, result.stopped);
}

std::string to_json(const DesignResult& result) {
  const Actor* busiest = result.bottleneck();
  return dump({{"schema", schema},
               {"target", name(result.target)},
               {"cycles", result.cycles},
               {"cores", actors_json(result.cores, core_states, result)},
               {"channels", actors_json(result.channels, channel_states, result)},
               {"bottleneck", busiest == nullptr ? Json() : Json(busiest->name)},
               {"clamped", to_json(result.clamps)},
               {"stopped", result.stopped},
               {"notes", result.notes},
               {"findings", to_json(result.findings)}});
}

std::string timeline(const DesignResult& result) {
  Timeline timeline;
  for (const auto* actors : {&result.cores, &result.channels}) {
    for (const Actor& actor : *actors) {
      timeline.add_track(actor.name);
      for (const auto& [state, begin, end] : actor.activity.spans) {
        if (state != State::idle) timeline.add_span(name_of(state), begin, end - begin);
      }
    }
  }
  return timeline.text();
}

}  // namespace tilesim::report
