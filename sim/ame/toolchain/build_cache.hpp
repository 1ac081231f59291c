#pragma once

#include <functional>

#include "sim/clang/dependencies.hpp"
#include "sim/compile/riscv_build.hpp"

namespace tilesim::riscv_tools {

/// The program that an earlier build of this request left in the cache, or else what `build` makes.
/// That must record where its compiler looked.
RiscvBuild cached_build(const RiscvBuildRequest& request,
                        const std::function<RiscvBuild(compile::Dependencies&)>& build);

}  // namespace tilesim::riscv_tools
