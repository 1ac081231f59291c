// The multiplier and its adder.
#include "sim/aie/binary/lift/execution.hpp"

namespace tilesim::binary {

std::span<const Meaning> multiply_meanings() { return {}; }

}  // namespace tilesim::binary
