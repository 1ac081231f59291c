#pragma once

#include "sim/aie/jit/emit/host_builder.hpp"
#include "sim/aie/jit/runtime/image.hpp"
#include "sim/aie/jit/strips/strides.hpp"

namespace tilesim::jit {

/// Tests at the head whether two accesses share a bank, and ends the strip where one leaves its
/// own.
void hoist_bank_tests(llvm::Loop& loop, Strides& strides, StripLength& length, HostBuilder& head);

/// Where each trip adds the same to the clock and the counters, and nothing in the loop reads them,
/// adds it all `after` the strip's `trips`. The strip then ends with the trip that passes the
/// horizon.
void sink_tallies(llvm::Loop& loop, const Image& image, StripLength& length, HostBuilder& head,
                  HostBuilder& after, llvm::Value* trips);

}  // namespace tilesim::jit
