#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Stmt.h>

#include "sim/check/mutate/mutation.hpp"

namespace tilesim::check {

/// Turns replacements in the syntax tree into changed files.
class SourceEditor {
 public:
  struct Replacement {
    clang::SourceRange range;
    std::string text;
  };

  explicit SourceEditor(const clang::ASTContext& ast) : ast_(ast) {}

  [[nodiscard]] bool is_users(clang::SourceLocation location) const;
  /// As it is written. Empty where a macro made it up.
  [[nodiscard]] std::string text(const clang::Stmt& node) const;
  /// On one line, shortened, and in quotes.
  [[nodiscard]] std::string quoted(const clang::Stmt& node) const;

  /// Does nothing unless the ranges are plain text of one file. They must be in order.
  void add(Mutation::Kind kind, clang::SourceLocation at, std::string change,
           const std::vector<Replacement>& replacements);

  std::vector<Mutation> mutations;

 private:
  [[nodiscard]] clang::CharSourceRange written(clang::SourceRange range) const;

  const clang::ASTContext& ast_;
};

}  // namespace tilesim::check
