#include "sim/aie/remarks/calls.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "sim/aie/compile/ir/places.hpp"
#include "sim/aie/jit/runtime/library.hpp"
#include "sim/aie/jit/translate/site_facts.hpp"
#include "sim/aie/schedule/device_function.hpp"
#include "sim/aie/schedule/routine_costs.hpp"
#include "sim/aie/schedule/select.hpp"

namespace tilesim::remarks {
namespace {

bool is_timed(const llvm::Instruction& instruction, const std::string& routine) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const jit::LibraryFunction* known = jit::find_library_function(routine);
  return !(call != nullptr && call->doesNotReturn()) && !(known != nullptr && known->prints);
}

// A call through a pointer may reach any function of its type whose address is taken.
bool may_call(const llvm::CallInst& call, const llvm::Function& callee) {
  if (!call.isIndirectCall()) return call.getCalledOperand() == &callee;
  return callee.getFunctionType() == call.getFunctionType() && callee.hasAddressTaken();
}

class PathFinder {
 public:
  explicit PathFinder(const FrameSizes& frames) : frames_(frames) {}

  // A function that is still being searched has no path yet, which is the answer for recursion.
  std::optional<CallPath> from(const llvm::Function& function) {
    if (const auto [known, is_new] = paths_.try_emplace(&function); !is_new) return known->second;
    const schedule::Frame& frame = frames_.at(&function);
    CallPath deepest{{}, frame.routine_bytes};
    if (frame.routine_bytes != 0) deepest.functions = {frame.routine};
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (local != nullptr && !local->isStaticAlloca()) return std::nullopt;
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call == nullptr || !schedule::is_real_call(*call)) continue;
      for (const llvm::Function& callee : *function.getParent()) {
        if (callee.isDeclaration() || !may_call(*call, callee)) continue;
        const std::optional<CallPath> below = from(callee);
        if (!below) return std::nullopt;
        if (below->stack_bytes > deepest.stack_bytes) deepest = *below;
      }
    }
    deepest.functions.insert(deepest.functions.begin(), llvm::demangle(function.getName()));
    deepest.stack_bytes += frame.bytes + frame.spill_bytes;
    return paths_[&function] = deepest;
  }

 private:
  const FrameSizes& frames_;
  std::unordered_map<const llvm::Function*, std::optional<CallPath>> paths_;
};

}  // namespace

std::vector<RoutineCall> routine_calls(const compile::GuestProgram& program) {
  const jit::SiteFacts facts(program);
  std::vector<RoutineCall> calls;
  for (const llvm::Function& function : *program.module) {
    const auto real = schedule::real_instructions(function);
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const std::string routine =
          real.contains(&instruction) ? schedule::routine_called(instruction) : "";
      if (routine.empty()) continue;
      calls.push_back({routine, compile::place_of(instruction),
                       facts.is_in_loop(instruction) && is_timed(instruction, routine), &function});
    }
  }
  return calls;
}

std::optional<CallPath> deepest_path(const llvm::Function& entry, const FrameSizes& frames) {
  return PathFinder(frames).from(entry);
}

}  // namespace tilesim::remarks
