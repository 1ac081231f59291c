#pragma once

#include "sim/aie/binary/linker.hpp"
#include "sim/aie/jit/emit/host_builder.hpp"
#include "sim/aie/jit/translate/host_module.hpp"

namespace tilesim::jit {

/// The part of a program that came as machine code, beside the part that was compiled.
class MachineCode {
 public:
  /// Adds its data to the guest's globals, so it must come before those are placed.
  explicit MachineCode(const compile::GuestProgram& guest);

  /// Links it, and adds its host code.
  void lift(const Globals& globals, HostModule& host, Image& image);

  /// Its arguments are in GuestState::words already.
  void call(HostBuilder& builder, const std::string& symbol) const;
  /// From compiled code. The values are the host's.
  llvm::Value* call(HostBuilder& builder, const llvm::CallInst& from, const llvm::Function& callee,
                    llvm::ArrayRef<llvm::Value*> arguments) const;

 private:
  std::optional<binary::Linker> linker_;
  std::vector<llvm::GlobalVariable*> globals_;  // For its data. Null where that is fixed.
  binary::Program program_;
  llvm::Function* gateway_ = nullptr;
};

}  // namespace tilesim::jit
