#include "sim/report/json.hpp"

#include "sim/report/json_parts.hpp"

namespace tilesim::report {

std::string to_json(const Kernel& kernel, const RunResult& result) {
  return dump({{"schema", schema},
               {"target", name(kernel.target())},
               {"entry", kernel.entries().front().name},
               {"cycles", result.cycles},
               {"intervals", result.intervals},
               {"stack_bytes", result.stack_bytes},
               {"stopped", result.stopped},
               {"findings", to_json(result.findings)}});
}

std::string failure_json(const std::string& message) {
  return dump({{"schema", schema}, {"error", message}, {"findings", Json::array()}});
}

}  // namespace tilesim::report
