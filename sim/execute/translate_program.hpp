#pragma once

#include "sim/compile/guest_program.hpp"
#include "sim/execute/image.hpp"

namespace tilesim::execute {

/// Throws CannotBuild for what is not modelled.
Image translate_program(const compile::GuestProgram& guest, Home home);

}  // namespace tilesim::execute
