#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sim/clang/llvm_fwd.hpp"

// clang's IR does not say which locals are `restrict` or have no initialiser, so annotations do.
namespace tilesim::compile {

enum class LocalKind { restricted, unset };

/// Returns a consumer that annotates the user's locals, ahead of code generation.
std::unique_ptr<clang::ASTConsumer> make_local_annotator();

struct ByteRange {
  std::uint64_t offset, size;
};

struct AnnotatedLocal {
  llvm::Instruction* declaration;  ///< Its first operand is the local. Erase it once it has served.
  std::string name = {};           ///< In quotes.
  std::vector<ByteRange> ranges = {};  ///< Of an unset local: what it holds, without its padding.
};

std::vector<AnnotatedLocal> annotated_locals(llvm::Function& function, LocalKind kind);

}  // namespace tilesim::compile
