#include "sim/aie/jit/tiers/take_over.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "sim/aie/jit/emit/host_builder.hpp"
#include "sim/aie/jit/fixed_bits.hpp"
#include "sim/aie/jit/tiers/resume_points.hpp"

namespace tilesim::jit {
namespace {

using llvm::Value;

llvm::Function& declare_resume(llvm::Module& module, std::uint32_t point) {
  llvm::Type* pointer = llvm::PointerType::get(module.getContext(), 0);
  llvm::Function* resume = llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), {pointer, pointer},
                              false),
      llvm::GlobalValue::ExternalLinkage, ResumePoints::symbol(point), module);
  resume->setUWTableKind(llvm::UWTableKind::Sync);  // Stop is thrown through it.
  return *resume;
}

Value* frame_of(const HostBuilder& builder) {
  return builder.GetInsertBlock()->getParent()->getArg(1);
}

Value* load(HostBuilder& builder, const ResumePoints::Slot& slot) {
  return builder.CreateAlignedLoad(
      slot.value->getType(), builder.CreatePtrAdd(frame_of(builder), builder.getInt64(slot.offset)),
      llvm::Align(8));
}

void give_back(HostBuilder& builder, Value* result) {
  if (result != nullptr && !result->getType()->isVoidTy())
    builder.CreateAlignedStore(result, frame_of(builder), llvm::Align(8));
  builder.CreateRetVoid();
}

// The blocks move to the Resume, whose own entry sets each value from the frame.
void start_at(llvm::BasicBlock& head, const ResumePoints& points, llvm::Function& resume) {
  HostBuilder builder(resume);
  llvm::Instruction* jump = builder.CreateUnreachable();
  resume.splice(resume.end(), points.function);
  points.function->getArg(0)->replaceAllUsesWith(builder.state());

  const llvm::DenseSet<llvm::BasicBlock*> reached(llvm::df_begin(&head), llvm::df_end(&head));
  std::vector<std::pair<llvm::PHINode*, Value*>> carried;
  std::vector<llvm::AllocaInst*> variables;
  builder.SetInsertPoint(jump);
  for (const ResumePoints::Slot& slot : points.slots) {
    auto* made = llvm::dyn_cast<llvm::Instruction>(slot.value);
    if (made == nullptr || !reached.contains(made->getParent())) {
      slot.value->replaceAllUsesWith(load(builder, slot));
    } else if (made->getParent() == &head) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(made))
        carried.emplace_back(phi, load(builder, slot));
    } else if (llvm::AllocaInst* variable =
                   llvm::DemoteRegToStack(*made, false, jump->getIterator())) {
      // An outer loop makes it again, so its uses may see either.
      builder.CreateStore(load(builder, slot), variables.emplace_back(variable));
    }
  }
  for (const auto& [phi, value] : carried) phi->addIncoming(value, jump->getParent());
  llvm::ReplaceInstWithInst(jump, llvm::BranchInst::Create(&head));
  llvm::EliminateUnreachableBlocks(resume);
  llvm::DominatorTree dominators(resume);
  llvm::PromoteMemToReg(variables, dominators);
}

}  // namespace

void add_entry_resumes(llvm::Module& module) {
  for (const ResumePoints& points : ResumePoints::of(module)) {
    llvm::Function& function = *points.function;
    HostBuilder builder(declare_resume(module, points.first));
    llvm::SmallVector<Value*> arguments{builder.state()};
    for (const ResumePoints::Slot& slot : std::span(points.slots).first(function.arg_size() - 1))
      arguments.push_back(load(builder, slot));
    give_back(builder, builder.CreateCall(&function, arguments));
    function.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

void make_continuation(llvm::Module& module, const Image& image, std::uint32_t point) {
  const std::vector<ResumePoints> all = ResumePoints::of(module);
  const ResumePoints& points = std::ranges::upper_bound(all, point, {}, &ResumePoints::first)[-1];
  keep_fixed_bits(*points.function, image);
  llvm::Function& resume = declare_resume(module, point);
  start_at(*points.blocks[point - points.first], points, resume);
  for (llvm::BasicBlock& block : resume) {
    auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
    if (exit == nullptr) continue;
    HostBuilder builder(*exit);
    give_back(builder, exit->getReturnValue());
    exit->eraseFromParent();
  }
  for (llvm::Function& function : module) {
    if (&function == &resume) continue;
    function.deleteBody();
    function.setDSOLocal(false);
  }
}

}  // namespace tilesim::jit
