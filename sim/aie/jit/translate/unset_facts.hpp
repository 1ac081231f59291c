#pragma once

#include <llvm/ADT/DenseMap.h>

#include <set>
#include <string>

#include "sim/aie/compile/guest_program.hpp"
#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

/// The values and the memory that an uninitialised local could reach. Most programs have none.
class UnsetFacts {
 public:
  explicit UnsetFacts(const compile::GuestProgram& program);

  [[nodiscard]] bool reaches(const llvm::Value& value) const { return values_.contains(&value); }
  /// Of the locals that do, for a message.
  [[nodiscard]] std::string names_behind(const llvm::Value& value) const;

 private:
  using Locals = std::set<std::uint64_t>;

  void follow(const llvm::Instruction& instruction);
  [[nodiscard]] Locals held_at(const llvm::Value& pointer) const;
  void hold_at(const llvm::Value& pointer, const Locals& locals);
  void add(Locals& to, const Locals& locals);

  const std::vector<std::string>& names_;
  llvm::DenseMap<const llvm::Value*, Locals> values_, objects_;
  bool has_changed_ = false;
};

}  // namespace tilesim::jit
