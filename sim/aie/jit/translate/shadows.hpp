#pragma once

#include <llvm/IR/Instructions.h>

#include <functional>

#include "sim/aie/jit/emit/host_builder.hpp"
#include "sim/aie/jit/translate/host_module.hpp"

namespace tilesim::jit {

/// Instrumentation that keeps a shadow value beside some of a guest function's values, as a
/// sanitizer does. Only findings depend on shadows.
class Shadows {
 public:
  using HostValue = std::function<llvm::Value*(llvm::Value&)>;

  Shadows(HostModule& host, HostBuilder& builder, HostValue value_of)
      : host_(host), builder_(builder), value_of_(std::move(value_of)) {}
  virtual ~Shadows() = default;

  /// Both are called for each instruction, around its own host code.
  virtual void before(llvm::Instruction& instruction) = 0;
  virtual void after(llvm::Instruction& instruction) = 0;

  /// Once all blocks are done, for each way into a phi.
  void connect(const llvm::PHINode& phi, llvm::Value& incoming, llvm::BasicBlock& from) {
    if (llvm::Value* shadow = shadows_.lookup(&phi))
      llvm::cast<llvm::PHINode>(shadow)->addIncoming(shadow_of(incoming), &from);
  }

 protected:
  /// It emits no code.
  virtual llvm::Value* shadow_of(llvm::Value& guest) = 0;

  HostModule& host_;
  HostBuilder& builder_;
  HostValue value_of_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> shadows_;
};

}  // namespace tilesim::jit
