#include "sim/aie/binary/lift/routine_calls.hpp"

namespace tilesim::binary {

void call_routine(CoreBuilder& ir, const std::string& name, jit::ProfileCounters&) {
  ir.refuse("calling " + name + " from machine code");
}

}  // namespace tilesim::binary
