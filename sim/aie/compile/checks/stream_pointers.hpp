#pragma once

#include "sim/clang/llvm_fwd.hpp"

// Each operation of a FIFO stream gives the kernel a device's pointer, which is off by what the
// FIFO holds, and the next one takes that back off (tilesim/intrinsics/stream_pointer.h).
namespace tilesim::compile {

/// Cancels each such pair, so that the optimiser sees a plain walk through the buffer. Returns
/// whether it changed the function.
bool cancel_stream_pointers(llvm::Function& function);

/// Where a device's pointer is left over, marks as a surprise any use of it apart from its stream.
void mark_stream_pointer_uses(llvm::Module& module);

}  // namespace tilesim::compile
