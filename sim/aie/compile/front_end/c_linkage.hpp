#pragma once

#include <span>

#include "sim/compile/signature.hpp"

namespace clang {
class ASTContext;
class CodeGenerator;
}  // namespace clang

namespace tilesim::compile {

/// A `.c` file is compiled as C++, which the intrinsics need. This gives the functions that it
/// declares the symbols that they have in C.
void give_c_linkage(clang::ASTContext& ast, clang::CodeGenerator& generator,
                    std::span<Signature> signatures);

}  // namespace tilesim::compile
