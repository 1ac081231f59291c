#include "sim/aie/schedule/routine_costs.hpp"

#include <llvm/IR/Function.h>
#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>
#include <span>

#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/legalise.hpp"
#include "sim/aie/compile/link/machine_code_inputs.hpp"
#include "sim/aie/fitted.hpp"

namespace tilesim::schedule {
namespace {

std::uint32_t figure_for(std::string_view name, std::span<const assumed::RoutineFigure> figures) {
  return std::ranges::find_if(figures,
                              [&](const assumed::RoutineFigure& figure) {
                                return name.find(figure.fragment) != std::string_view::npos;
                              })
      ->value;
}

}  // namespace

bool is_real_call(const llvm::Instruction& instruction) {
  if (!llvm::isa<llvm::CallInst>(instruction)) return !compile::helper_routine(instruction).empty();
  return !llvm::isa<llvm::IntrinsicInst>(instruction) &&
         compile::operation_of(instruction) == nullptr && !compile::marker_of(instruction);
}

std::string routine_called(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return compile::helper_routine(instruction);
  const auto* callee = llvm::dyn_cast<llvm::Function>(call->getCalledOperand());
  const bool is_routine = callee != nullptr && callee->isDeclaration() &&
                          !compile::is_machine_code(*callee) && is_real_call(*call);
  return is_routine ? callee->getName().str() : "";
}

unsigned routine_frames(std::string_view name) { return figure_for(name, assumed::routine_frames); }

std::uint32_t routine_cycles(std::string_view name) {
  return figure_for(name, assumed::routine_cycles);
}

}  // namespace tilesim::schedule
