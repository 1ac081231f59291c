#include "sim/html/kernel_view.hpp"

#include "sim/execute/executable.hpp"
#include "sim/html/page.hpp"
#include "sim/html/run_pages.hpp"
#include "sim/report/json.hpp"
#include "sim/run/binding.hpp"

namespace tilesim::html {
namespace {

using report::Json;

constexpr std::size_t loops_drawn = 8;

Json schedule_json(const LoopReport& loop) {
  Json list = Json::array();
  for (const ScheduledInstruction& one : loop.instructions) {
    list.push_back({{"name", one.name},
                    {"cycle", one.cycle},
                    {"slot", one.slot},
                    {"file", one.place.file},
                    {"line", one.place.line}});
  }
  return {{"slots", slot_names}, {"bound", loop.bound.explanation}, {"instructions", list}};
}

Json memory_json(const Kernel& kernel, const RunRequest& request) {
  Json regions = Json::array();
  const auto add = [&](const char* kind, const execute::Region& region) {
    regions.push_back({{"kind", kind},
                       {"name", region.name},
                       {"begin", region.extent.begin},
                       {"size", region.extent.size}});
  };
  add("stack", {"the stack", {execute::data_memory.begin, request.stack_bytes}});
  for (const PlacedBuffer& placed : bind_arguments(kernel, request).buffers) {
    const Buffer::Role role = placed.buffer->role;
    add(role == Buffer::Role::out || role == Buffer::Role::inout ? "output" : "input",
        placed.region);
  }
  for (const execute::Region& region : kernel.executable().globals.regions) add("global", region);
  return {{"begin", execute::data_memory.begin},
          {"size", execute::data_memory.size},
          {"bank_bytes", models::aie::bank_bytes},
          {"regions", regions}};
}

}  // namespace

Json kernel_view(const Kernel& kernel, const RunRequest& request, const RunResult& result) {
  Json view = Json::parse(report::to_json(kernel, result));
  view.erase("intervals");
  view["file"] = kernel.entries().front().location.file;
  view["memory"] = memory_json(kernel, request);
  for (std::size_t at = 0; at < std::min(result.profile.loops.size(), loops_drawn); ++at) {
    view["profile"]["loops"][at]["schedule"] = schedule_json(result.profile.loops[at].schedule);
  }
  return view;
}

std::string kernel_page(const Kernel& kernel, const RunRequest& request, const RunResult& result) {
  return page({{"kind", "kernel"}, {"report", kernel_view(kernel, request, result)}});
}

}  // namespace tilesim::html
