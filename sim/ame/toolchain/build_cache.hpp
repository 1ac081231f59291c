#pragma once

#include <functional>

#include "sim/clang/dependencies.hpp"
#include "sim/compile/riscv_build.hpp"
#include "sim/compile/signature.hpp"

namespace tilesim::riscv_tools {

// Each gives what an earlier call with this request left in the cache, or else what `make` does.
// That must record where its compiler looked.
template <class Result>
using Make = std::function<Result(compile::Dependencies&)>;

RiscvBuild cached_build(const RiscvBuildRequest& request, const Make<RiscvBuild>& make);
std::vector<Signature> cached_signatures(const RiscvBuildRequest& request,
                                         const Make<std::vector<Signature>>& make);

}  // namespace tilesim::riscv_tools
