#pragma once

#include <cstdint>
#include <vector>

#include "sim/source_location.hpp"

namespace llvm {
class Function;
}

namespace tilesim::compile {

/// Marks what only the source still knows: each loop's promise and each divisor.
/// Takes a function as clang wrote it.
void insert_checks(llvm::Function& function);

/// Removes the checks that the optimiser has proved, so that they stand in nobody's way.
bool remove_proved_checks(llvm::Function& function);

struct Breach {
  SourceLocation loop;
  std::uint64_t trips, least, most;
};

/// The loops of an optimised function whose trip count is a constant that their pragma rules out.
std::vector<Breach> sure_breaches(llvm::Function& function);

}  // namespace tilesim::compile
