#pragma once

#include <span>
#include <vector>

#include "sim/aie/compile/link/design_link.hpp"
#include "sim/aie/compile/link/link.hpp"

namespace tilesim::compile {

/// A source, as the object that a design may name.
struct Object {
  const Source* source;
  const llvm::Module* module;
};

/// What a core's link sees of the sources. `bodies` comes first among its objects. Throws
/// CannotLink if a function is missing from the object that is named for it.
LinkInputs inputs_of(const ProgramLink& program, const DesignLink& design,
                     const llvm::Module& bodies, std::span<const Object> sources);

}  // namespace tilesim::compile
