#pragma once

#include "sim/aie/compile/guest_program.hpp"
#include "sim/design/run_design.hpp"

namespace tilesim::remarks {

/// A design's cores, compiled and linked. Kernels that no source defines stay declarations.
struct DesignCores {
  struct Core {
    std::string device;  ///< Empty unless the sequence loads several.
    models::aie::TileId tile;
    std::uint32_t stack_bytes;
    std::size_t program, entry;
    std::set<std::string> callees;
  };

  aie::Architecture target;
  std::vector<compile::GuestProgram> programs = {};
  std::vector<Core> cores = {};
  std::vector<Finding> findings = {};  ///< Why they could not be linked.
  std::vector<std::string> notes = {};
};

/// Lowers all that needs no data, so it refuses what a run would. Throws BadRequest or CannotBuild.
DesignCores build_design(const DesignRequest& request, llvm::LLVMContext& context);

}  // namespace tilesim::remarks
