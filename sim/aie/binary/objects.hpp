#pragma once

#include <memory>
#include <vector>

namespace tilesim::binary {

struct Object;

/// The machine code that a program may draw on. The first definition of a symbol counts, unless it
/// is weak and a later one is not.
using Objects = std::vector<std::shared_ptr<const Object>>;

}  // namespace tilesim::binary
