#pragma once

#include "sim/riscv/library.hpp"
#include "sim/run/run.hpp"

namespace tilesim {

/// Calls a library's functions on buffers, as `run` does a kernel's. The unit is owned on entry to
/// each, and the cache is cold. Modes, banks and the stack budget play no part. Throws BadRequest.
RunResult run_functions(const RiscvLibrary& library, const RiscvConfig& config,
                        std::span<const Signature> entries, const RunRequest& request, bool timing);

}  // namespace tilesim
