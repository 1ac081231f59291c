#pragma once

#include "sim/clang/syntax_tree.hpp"
#include "sim/compile/riscv_build.hpp"
#include "sim/compile/signature.hpp"

namespace tilesim {

/// Whether the suffix is one that `build_riscv` takes.
bool is_riscv_source(const std::filesystem::path& path);
bool is_c_or_cpp(const std::filesystem::path& path);

/// Shows the syntax tree of each C and C++ source. Overlays play no part. Throws as
/// `build_riscv` does.
void read_riscv_sources(const RiscvBuildRequest& request, const compile::AstReader& reader);
/// Every function that they define for others to call. Likewise.
std::vector<Signature> riscv_signatures(const RiscvBuildRequest& request);

}  // namespace tilesim
