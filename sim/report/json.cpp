#include "sim/report/json.hpp"

#include "sim/report/json_parts.hpp"

namespace tilesim::report {
namespace {

Json causes_json(const CyclesByCause& cycles) {
  Json causes;
  for (const auto& [cause, name] : named_causes) causes[name] = cycles[cause];
  return causes;
}

Json profile_json(const Profile& profile) {
  Json loops = Json::array();
  for (const auto& [loop, cycles] : profile.loops) {
    loops.push_back({{"file", loop.place.file},
                     {"line", loop.place.line},
                     {"column", loop.place.column},
                     {"ii", loop.ii},
                     {"stages", loop.stages},
                     {"pipelined", loop.pipeliner != LoopReport::Pipeliner::none},
                     {"cycles", cycles.total()},
                     {"causes", causes_json(cycles)}});
  }
  Json lines = Json::array();
  for (const auto& [place, cycles] : profile.lines) {
    lines.push_back({{"file", place.file},
                     {"line", place.line},
                     {"cycles", cycles.total()},
                     {"causes", causes_json(cycles)}});
  }
  return {{"cycles", profile.cycles.total()},
          {"causes", causes_json(profile.cycles)},
          {"loops", loops},
          {"outside_loops", profile.outside_loops.total()},
          {"lines", lines}};
}

}  // namespace

std::string to_json(const Kernel& kernel, const RunResult& result) {
  return dump({{"schema", schema},
               {"target", name(kernel.target())},
               {"entry", kernel.entries().front().name},
               {"cycles", result.cycles},
               {"intervals", result.intervals},
               {"profile", profile_json(result.profile)},
               {"clamped", to_json(result.clamps)},
               {"stack_bytes", result.stack_bytes},
               {"stopped", result.stopped},
               {"findings", to_json(result.findings)}});
}

std::string failure_json(const std::string& message) {
  return dump({{"schema", schema}, {"error", message}, {"findings", Json::array()}});
}

}  // namespace tilesim::report
