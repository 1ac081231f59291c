// The vector unit, and what changes width on its way to or from memory.
#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {

std::span<const Meaning> vector_meanings() { return {}; }

}  // namespace tilesim::binary
