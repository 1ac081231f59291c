#pragma once

#include <memory>
#include <string>
#include <vector>

namespace tilesim::binary {

struct Object;

/// The machine code that a program may draw on. The first definition of a symbol counts, unless it
/// is weak and a later one is not.
using Objects = std::vector<std::shared_ptr<const Object>>;

/// Equal for the same code and data, whatever files they came from.
std::string contents_of(const Objects& objects);

/// Null unless one of them defines the symbol for others.
const Object* definer_of(const Objects& objects, const std::string& symbol);

}  // namespace tilesim::binary
