#pragma once

#include "sim/aie/compile/guest_program.hpp"
#include "sim/aie/jit/runtime/image.hpp"

namespace tilesim::jit {

/// Throws CannotBuild for what is not modelled.
Image translate_program(const compile::GuestProgram& guest, Home home, bool is_traced = false);

}  // namespace tilesim::jit
