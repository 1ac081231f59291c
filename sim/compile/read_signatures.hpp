#pragma once

#include <vector>

#include "sim/compile/signature.hpp"

namespace clang {
class ASTContext;
}

namespace tilesim::compile {

/// Every function that the user's source defines for others to call, in source order.
std::vector<Signature> read_signatures(clang::ASTContext& ast);

}  // namespace tilesim::compile
