#pragma once

#include <vector>

#include "sim/aie/binary/object.hpp"
#include "sim/compile/signature.hpp"

namespace tilesim::binary {

/// Whether it names a place in code, and is more than a label of the compiler's own.
bool is_function(const Symbol& symbol, const Object& object);

/// As the source has it, less its parameters.
std::string short_name(const Symbol& symbol);

/// What could be called from outside. Machine code does not say what its functions take.
std::vector<Signature> signatures_of(const Object& object);

/// Puts `prefix` before each symbol that the object defines for others, or before `only` that one.
void prefix_symbols(Object& object, const std::string& prefix, const std::string& only);

}  // namespace tilesim::binary
