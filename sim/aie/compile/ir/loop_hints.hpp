#pragma once

#include <cstdint>
#include <optional>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// What a loop's `min_iteration_count` and `max_iteration_count` pragmas promise.
struct TripPromise {
  std::optional<std::uint32_t> least, most;
};

/// Turns the vectoriser hints that carried those pragmas through clang into metadata of our own.
void recover_trip_promises(llvm::Function& function);

TripPromise trip_promise(const llvm::Loop& loop);

}  // namespace tilesim::compile
