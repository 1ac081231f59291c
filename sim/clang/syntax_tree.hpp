#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

using AstReader = std::function<void(clang::ASTContext&)>;

/// Parses `text` as that compiler would with those flags, and shows the tree to `reader`. Returns
/// false where it has errors.
bool read_syntax(const std::string& compiler, const std::vector<std::string>& flags,
                 const std::string& path, const std::string& text, const AstReader& reader);

}  // namespace tilesim::compile
