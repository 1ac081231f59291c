#pragma once

#include <string>
#include <vector>

#include "sim/clang/llvm_fwd.hpp"
#include "sim/source_location.hpp"

namespace tilesim::check {

/// One deliberate fault. It changes data, and never an address, which hardware might truncate.
struct Mutation {
  enum class Kind { drop_term, skip_tail, swap_loads, flip_bit, change_rounding, drop_limb };

  Kind kind;
  SourceLocation place;
  std::string change;  ///< For people.
  std::string text;  ///< The whole file, changed. Empty to change the contract's rounding instead.
};

/// All that the user's own files offer, in each function that the source defines or instantiates.
std::vector<Mutation> find_mutations(clang::ASTContext& ast);

}  // namespace tilesim::check
