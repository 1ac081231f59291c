#pragma once

#include "sim/aie/binary/program.hpp"
#include "sim/aie/jit/translate/host_module.hpp"

namespace tilesim::binary {

/// Adds the program's host code to the module, and returns the function that calls into it. That
/// takes the GuestState and an address. The arguments are in GuestState::words, as
/// calling_convention.hpp places them, and it leaves r1:r0 and p0 in the first two.
llvm::Function* lift(const Program& program, jit::HostModule& host, jit::ProfileCounters& counters);

}  // namespace tilesim::binary
