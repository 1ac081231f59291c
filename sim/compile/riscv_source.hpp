#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "sim/source_location.hpp"

namespace clang {
class ASTContext;
}

// The parts of a RISC-V build that look inside a source, and so need clang and LLVM as libraries.
namespace tilesim::compile {

/// Parses `text` as that compiler would with those flags, and shows the tree to `reader`. Returns
/// false where it has errors.
bool read_syntax(const std::string& compiler, const std::vector<std::string>& flags,
                 const std::string& path, const std::string& text,
                 const std::function<void(clang::ASTContext&)>& reader);

/// Rewrites a file of unoptimised IR, so that each of the user's lines sets a byte when it
/// runs. Adds the bytes' symbols to `lines`.
void add_line_flags(const std::string& ir_file, const std::vector<std::string>& system_dirs,
                    std::map<std::string, SourceLocation>& lines);

}  // namespace tilesim::compile
