#pragma once

#include <string>

namespace tilesim::compile {

/// GCC's constraints "Wmr" and "War" give a typed value to inline assembly, mostly to keep it alive
/// or hide it from the optimiser. clang lacks them, so in preprocessed text this turns each into
/// one that gives the value's memory. Returns whether there were any.
bool replace_matrix_constraints(std::string& preprocessed);

}  // namespace tilesim::compile
