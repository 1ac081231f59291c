#include "sim/aie/kernel/view.hpp"

#include "sim/aie/jit/executable.hpp"
#include "sim/aie/kernel/binding.hpp"
#include "sim/aie/kernel/report.hpp"

namespace tilesim::report {
namespace {

constexpr std::size_t loops_drawn = 8;

Json schedule_json(const LoopReport& loop) {
  Json list = Json::array();
  for (const ScheduledInstruction& one : loop.instructions) {
    list.push_back(with_symbol({{"name", one.name},
                                {"cycle", one.cycle},
                                {"slot", one.slot},
                                {"file", one.place.file},
                                {"line", one.place.line}},
                               one.place));
  }
  return {{"slots", slot_names}, {"bound", loop.bound.explanation}, {"instructions", list}};
}

Json memory_json(const Kernel& kernel, const RunRequest& request) {
  Json regions = Json::array();
  const auto add = [&](const char* kind, const jit::Region& region) {
    regions.push_back({{"kind", kind},
                       {"name", region.name},
                       {"begin", region.extent.begin},
                       {"size", region.extent.size}});
  };
  add("stack", {"the stack", {jit::data_memory.begin, request.stack_bytes}});
  const Binding binding(kernel, request);
  for (const auto& [index, region] : binding.buffers) {
    add(is_output(binding.composition.slots()[index].buffer()->role) ? "output" : "input", region);
  }
  for (const jit::Region& region : kernel.executable().globals.regions) add("global", region);
  return {{"begin", jit::data_memory.begin},
          {"size", jit::data_memory.size},
          {"bank_bytes", models::aie::bank_bytes},
          {"regions", regions}};
}

}  // namespace

Json profile_view(const Profile& profile) {
  Json view = to_json(profile);
  for (std::size_t at = 0; at < std::min(profile.loops.size(), loops_drawn); ++at)
    view["loops"][at]["schedule"] = schedule_json(profile.loops[at].schedule);
  return view;
}

Json kernel_view(const Kernel& kernel, const RunRequest& request, const RunResult& result) {
  Json view = Json::parse(to_json(kernel, result));
  view.erase("intervals");
  view["file"] = kernel.entries().front().location.file;
  view["memory"] = memory_json(kernel, request);
  view["profile"] = profile_view(result.profile);
  return view;
}

}  // namespace tilesim::report
