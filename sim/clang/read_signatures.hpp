#pragma once

#include <vector>

#include "sim/clang/llvm_fwd.hpp"
#include "sim/compile/signature.hpp"

namespace tilesim::compile {

/// Every function that the user's source defines for others to call, in source order.
std::vector<Signature> read_signatures(clang::ASTContext& ast);

/// The `extern "C"` functions, or all of them where there is none. Throws BadRequest if that is
/// none.
std::vector<std::string> entry_names(const std::vector<Signature>& defined);

/// An empty name stands for the only one of `entry_names`. Throws BadRequest.
Signature find_entry(const std::vector<Signature>& defined, const std::string& name);

}  // namespace tilesim::compile
