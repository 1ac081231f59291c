#pragma once

#include <string>
#include <vector>

#include "sim/clang/llvm_fwd.hpp"
#include "sim/source_location.hpp"

namespace tilesim::compile {

/// A hint on a loop that only the Chess compiler reads. Peano drops it without a word.
struct ChessHint {
  enum class Wish { pipelining, trip_count, unrolling };

  std::string name;
  Wish wish;
  SourceLocation place;
  SourceLocation loop;  ///< Of its `for`, `while` or `do`.
};

/// From now on, adds each hint that the user's own code spells to `hints`.
void watch_for_chess_hints(clang::Preprocessor& preprocessor, std::vector<ChessHint>& hints);

}  // namespace tilesim::compile
