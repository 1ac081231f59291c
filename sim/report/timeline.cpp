#include "sim/report/timeline.hpp"

#include <fmt/format.h>

#include "sim/report/json_parts.hpp"

namespace tilesim::report {
namespace {

std::string as_json(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

void Timeline::add_track(const std::string& name) {
  if (tracks_++ != 0) events_ += ",\n";
  events_ +=
      fmt::format(R"({{"name":"thread_name","ph":"M","pid":1,"tid":{},"args":{{"name":{}}}}})",
                  tracks_, as_json(name));
}

void Timeline::add_span(const std::string& name, std::uint64_t begin, std::uint64_t cycles) {
  events_ += ",\n" + fmt::format(R"({{"name":{},"ph":"X","pid":1,"tid":{},"ts":{},"dur":{}}})",
                                 as_json(name), tracks_, begin, cycles);
}

std::string timeline(const Kernel& kernel, const RunResult& result) {
  Timeline timeline;
  timeline.add_track("core");
  std::uint64_t now = 0;
  for (std::size_t call = 0; call < result.cycles.size(); now += result.cycles[call++]) {
    timeline.add_span(kernel.entries()[call % kernel.entries().size()].name, now,
                      result.cycles[call]);
  }
  return timeline.text();
}

}  // namespace tilesim::report
