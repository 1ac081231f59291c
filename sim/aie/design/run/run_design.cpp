#include "sim/design/run_design.hpp"

#include <fmt/format.h>

#include "sim/aie/design/lower/sequence.hpp"
#include "sim/aie/design/run/lowered_design.hpp"
#include "sim/base/wording.hpp"

namespace tilesim {

using namespace design;

ArrayDesign::ArrayDesign(DesignRequest request)
    : lowered_(std::make_shared<LoweredDesign>(std::move(request))) {
  const Op& op = *lowered_->module.sequence;
  sequence_.name = sequence_.symbol = symbol_of(op, "sequence");
  sequence_.location = op.place.location();
  for (const auto& [name, type, buffer, is_optional] : read_parameters(op)) {
    const std::string declaration =
        buffer ? fmt::format("{}: {} x {}", name, buffer->count(), type->name)
               : fmt::format("{}: {}", name, type->name);
    parameters_.push_back({{std::string(name), declaration, buffer.has_value(), type->element},
                           buffer ? static_cast<std::uint64_t>(buffer->bytes()) : 0});
    if (!is_optional) sequence_.parameters.push_back(parameters_.back().parameter);
  }
}

void ArrayDesign::check_argument_count(std::size_t count) const {
  if (count >= sequence_.parameters.size() && count <= parameters_.size()) return;
  std::string list;
  for (const DesignParameter& each : parameters_) list += "\n  " + each.parameter.declaration;
  reject(lowered_->module.sequence->place,
         fmt::format("the sequence takes {}, not {}:{}", counted(parameters_.size(), "argument"),
                     count, list));
}

aie::Architecture ArrayDesign::target() const {
  return lowered_->module.designs.front().topology.device.architecture;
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
