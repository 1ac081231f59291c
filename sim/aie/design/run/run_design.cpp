#include "sim/design/run_design.hpp"

#include <fmt/format.h>

#include "sim/aie/design/design_request.hpp"
#include "sim/aie/design/run/mlir_design.hpp"
#include "sim/aie/design/shipped/shipped_design.hpp"
#include "sim/base/wording.hpp"

namespace tilesim {

using namespace design;

ArrayDesign::ArrayDesign(DesignRequest request) {
  request.text = text_of(request);
  lowered_ = is_shipped(request) ? lower_shipped(request) : lower_mlir(std::move(request));
}

const Signature& ArrayDesign::sequence() const { return lowered_->sequence; }
const std::vector<DesignParameter>& ArrayDesign::parameters() const { return lowered_->parameters; }

std::vector<DesignParameter> ArrayDesign::parameters_for(std::size_t count) const {
  std::vector<DesignParameter> all = parameters();
  const std::size_t most = lowered_->is_shipped ? most_shipped_buffers : all.size();
  if (count < sequence().parameters.size() || count > most) {
    std::string list;
    for (const DesignParameter& each : all) list += "\n  " + each.parameter.declaration;
    throw BadRequest(fmt::format("{}: the sequence takes {}, not {}:{}",
                                 to_string(sequence().location), counted(all.size(), "argument"),
                                 count, list));
  }
  while (all.size() < count) all.push_back(shipped_parameter(all.size(), 0));
  all.resize(count);
  return all;
}

aie::Architecture ArrayDesign::target() const {
  return lowered_->devices.front().design.topology.device.architecture;
}

std::string ArrayDesign::compile() const {
  lowered_->build();
  for (const DeviceCode& device : lowered_->devices) {
    if (!device.code.empty()) return device.code.begin()->second.executable->warnings;
  }
  return "";
}

DesignResult ArrayDesign::run(DesignRun settings) const {
  return HardwareContext(*this).dispatch(std::move(settings));
}

}  // namespace tilesim
