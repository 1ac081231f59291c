#pragma once

#include <llvm/ADT/DenseMap.h>

#include <optional>

#include "sim/aie/jit/runtime/restrict_watch.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// The restrict promises that a function could break. They are read from its noalias parameters,
/// and from the alias scopes of what was inlined into it and of its locals.
class RestrictFacts {
 public:
  RestrictFacts(llvm::Function& function, RestrictTable& table);

  /// Its row in the table. Empty where it can break none.
  std::optional<std::size_t> number;
  std::vector<llvm::Value*> entry_words;  ///< As RestrictFunction describes them.

  [[nodiscard]] RestrictScopes scopes_of(const llvm::Instruction& access) const {
    return scopes_.lookup(&access);
  }
  /// The scope whose block begins again at this instruction, if any does.
  [[nodiscard]] std::optional<std::uint32_t> renewed_by(const llvm::Instruction& instruction) const;

 private:
  llvm::DenseMap<const llvm::Instruction*, RestrictScopes> scopes_;
  llvm::DenseMap<const void*, std::uint32_t> numbers_;
};

}  // namespace tilesim::jit
