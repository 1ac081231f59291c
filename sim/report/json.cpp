#include "sim/report/json.hpp"

#include <nlohmann/json.hpp>

namespace tilesim::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema = 1;

// A file name or a diagnostic need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string to_json(const Kernel& kernel, const RunResult& result) {
  Json findings = Json::array();
  for (const Finding& finding : result.findings) {
    findings.push_back({{"id", finding.trap.id},
                        {"severity", name(finding.trap.severity)},
                        {"file", finding.place.file},
                        {"line", finding.place.line},
                        {"column", finding.place.column},
                        {"count", finding.count},
                        {"message", finding.message},
                        {"advice", finding.trap.advice}});
  }
  return dump({{"schema", schema},
               {"target", name(kernel.target())},
               {"entry", kernel.entries().front().name},
               {"cycles", result.cycles},
               {"intervals", result.intervals},
               {"stack_bytes", result.stack_bytes},
               {"stopped", result.stopped},
               {"findings", findings}});
}

std::string failure_json(const std::string& message) {
  return dump({{"schema", schema}, {"error", message}, {"findings", Json::array()}});
}

}  // namespace tilesim::report
