#include "sim/aie/schedule/routine_costs.hpp"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include <utility>

#include "sim/aie/compile/legalise.hpp"
#include "sim/aie/schedule/select.hpp"

namespace tilesim::schedule {

std::string routine_called(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return compile::helper_routine(instruction);
  const auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand());
  const bool is_routine = callee != nullptr && callee->isDeclaration() && is_real_call(*call);
  return is_routine ? callee->getName().str() : "";
}

unsigned routine_frames(std::string_view name) {
  // Xilinx/mlir-air#1354 reports a frame for a float multiply, and two for a divide. The rest are
  // assumed: a routine takes one if it calls another or works on doubles. The first fragment found
  // in the name decides.
  static constexpr std::pair<std::string_view, unsigned> frames[] = {
      {"divsf", 2}, {"divdf", 2}, {"divdi", 2}, {"moddi", 2}, {"mulsf", 1}, {"df3", 1}, {"__", 0},
      {"mem", 0},   {"str", 0},   {"abs", 0},   {"abort", 0}, {"print", 0}, {"put", 0},
  };
  for (const auto& [fragment, count] : frames) {
    if (name.find(fragment) != std::string_view::npos) return count;
  }
  return 2;  // Its own, and that of the soft-float routines under it.
}

std::uint32_t routine_cycles(std::string_view name) {
  // The first fragment found in the name decides. Each figure is the length of the usual path
  // through a soft-float routine, where every branch has five delay slots.
  static constexpr std::pair<std::string_view, std::uint32_t> costs[] = {
      {"divdf", 700}, {"muldf", 220}, {"adddf", 180}, {"subdf", 180}, {"divsf", 200}, {"mulsf", 90},
      {"muldi", 30},  {"divdi", 600}, {"moddi", 600}, {"divsi", 32},  {"modsi", 32},  {"__", 45},
      {"mem", 20},    {"str", 20},    {"fmin", 60},   {"fmax", 60},   {"floor", 60},  {"ceil", 60},
      {"round", 60},  {"trunc", 60},  {"rint", 60},   {"abs", 10},    {"sqrt", 400},
  };
  for (const auto& [fragment, cycles] : costs) {
    if (name.find(fragment) != std::string_view::npos) return cycles;
  }
  return 1500;  // printf, or a libm function: a polynomial in soft floats.
}

}  // namespace tilesim::schedule
