#pragma once

#include "sim/aie/jit/access_checks.hpp"

// A strip is as many trips of an innermost loop as need no check: each access that moves by a fixed
// step stays sound, and in its bank. So its bounds and its stalls are worked out once, at the head
// of the strip. Where not even the next trip is safe, a copy of the whole loop does all the rest.
namespace tilesim::jit {

/// Runs the function's loops in strips where that pays. Their copies add at most `room`
/// placeholders. Returns how many loops there were.
unsigned run_in_strips(llvm::Function& function, const Image& image, AccessChecks& checks,
                       std::size_t room);

}  // namespace tilesim::jit
