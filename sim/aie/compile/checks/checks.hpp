#pragma once

#include <cstdint>
#include <vector>

#include "sim/clang/llvm_fwd.hpp"
#include "sim/source_location.hpp"

namespace tilesim::compile {

/// Adds run-time checks of each loop's trip-count pragma and of each divisor. It takes unoptimised
/// IR, since the optimiser assumes that both are sound.
void insert_checks(llvm::Function& function);

/// Removes the checks that the optimiser has proved, so that they do not hinder later passes.
bool remove_proved_checks(llvm::Function& function);

struct Breach {
  SourceLocation loop;
  std::uint64_t trips, least, most;
};

/// The loops of an optimised function whose trip count is a constant that their pragma rules out.
std::vector<Breach> sure_breaches(llvm::Function& function);

}  // namespace tilesim::compile
