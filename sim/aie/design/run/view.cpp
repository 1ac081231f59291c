#include "sim/aie/design/run/view.hpp"

#include "sim/aie/design/run/report.hpp"

namespace tilesim::report {
namespace {

using models::aie::Activity;

Json track_json(const Actor& actor) {
  Json spans = Json::array();
  for (const auto& [state, begin, end] : actor.activity.spans) {
    if (state == Activity::State::idle) continue;
    spans.push_back({begin, end, Activity::state_names[static_cast<unsigned>(state)]});
  }
  return {{"name", actor.name},
          {"spans", spans},
          {"cut", actor.activity.spans.size() == Activity::max_spans}};
}

}  // namespace

Json design_view(const DesignResult& result) {
  Json tracks = Json::array();
  for (const Actor& core : result.cores) tracks.push_back(track_json(core));
  for (const Actor& channel : result.channels) tracks.push_back(track_json(channel));
  return {{"report", Json::parse(to_json(result))}, {"tracks", tracks}};
}

}  // namespace tilesim::report
