#pragma once

#include "sim/aie/jit/translate/shadows.hpp"
#include "sim/aie/jit/translate/translate_call.hpp"

namespace tilesim::jit {

/// Tells whether an uninitialised local did harm. The shadow of a value that one could reach is its
/// twin: the same value, had the local held other bits. So lanes that are overwritten, masked or
/// never stored raise nothing, whatever operations they pass through.
class UnsetTwins final : public Shadows {
 public:
  /// Emits an instruction again, with these host values for its operands.
  using Replay = std::function<llvm::Value*(llvm::Instruction&, const HostValue&)>;

  UnsetTwins(HostModule& host, HostBuilder& builder, CallTranslator& calls, HostValue value_of,
             Replay replay)
      : Shadows(host, builder, std::move(value_of)), calls_(calls), replay_(std::move(replay)) {}

  void before(llvm::Instruction& instruction) override;
  void after(llvm::Instruction& instruction) override;

 private:
  llvm::Value* shadow_of(llvm::Value& guest) override;
  llvm::Value* twin_of(llvm::Instruction& instruction);
  llvm::Value* twin_of_load(llvm::LoadInst& load);
  llvm::Value* twin_of_operation(llvm::CallInst& call);
  void store(llvm::StoreInst& store);

  llvm::Value* changed_bytes(llvm::Value& guest);
  llvm::Value* differs(llvm::Value& guest);
  llvm::Value* unset_lanes(llvm::Value& guest);
  Site& site_for(const llvm::Instruction& at, const llvm::Value& guest, const char* harmed);

  CallTranslator& calls_;
  Replay replay_;
};

}  // namespace tilesim::jit
