#pragma once

#include "models/aie/array_run.hpp"
#include "sim/design/run_design.hpp"
#include "sim/report/finding_log.hpp"

// The arguments of a sequence on their way in and out. Every list has an entry for each.
namespace tilesim::design {

using models::aie::HostBuffer;

std::vector<std::int64_t> scalar_values(std::span<const DesignParameter> parameters,
                                        std::span<const Argument> arguments);
std::vector<HostBuffer> host_buffers(std::span<const DesignParameter> parameters,
                                     std::span<const Argument> arguments);

void check_written(std::span<const DesignParameter> parameters, std::span<const Argument> arguments,
                   std::span<const HostBuffer> buffers, const SourceLocation& place,
                   report::FindingLog& log);
std::map<std::size_t, Array> take_outputs(std::span<const Argument> arguments,
                                          std::span<HostBuffer> buffers);

}  // namespace tilesim::design
