#pragma once

#include <memory>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::compile {

/// To stock clang an accumulator is a vector of integers, so `+` would add the bits of floats.
/// Returns a consumer that gives operators their meaning under Peano, ahead of code generation: `+`
/// and `-` become the intrinsics add and sub where Peano makes them so, and any other operator on
/// an accumulator is an error.
std::unique_ptr<clang::ASTConsumer> make_operator_rewriter();

}  // namespace tilesim::compile
