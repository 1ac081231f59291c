#include "sim/aie/compile/checks/unset_locals.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "sim/aie/compile/front_end/local_annotations.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/places.hpp"

namespace tilesim::compile {

void fill_unset_locals(llvm::Function& function, std::vector<std::string>& names) {
  for (const auto& [declaration, name, ranges] : annotated_locals(function, LocalKind::unset)) {
    llvm::IRBuilder<> builder(declaration);
    llvm::Value* local = declaration->getOperand(0);
    llvm::CallInst* fill =
        emit_marker(builder, Marker::unset, {builder.getInt32(names.size())}, builder.getInt8Ty());
    fill->getCalledFunction()->setSpeculatable();
    names.push_back(name + " of line " + std::to_string(place_of(*declaration).line));
    const llvm::Align alignment = local->getPointerAlignment(function.getDataLayout());
    for (const auto& [offset, size] : ranges) {
      builder.CreateMemSet(builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), local, offset),
                           fill, builder.getInt32(size), commonAlignment(alignment, offset));
    }
    declaration->eraseFromParent();
  }
}

void mark_unset_memory(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&instruction);
    if (fill == nullptr || marker_of(*fill->getValue()) != Marker::unset) continue;
    // Elsewhere it is the copy of an unset local, which the optimiser has seen through.
    const llvm::Value* object = llvm::getUnderlyingObject(fill->getDest(), 0);
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
    if (!llvm::isa<llvm::AllocaInst>(object) && !(parameter && parameter->hasStructRetAttr()))
      continue;
    llvm::IRBuilder<> builder(fill);
    emit_marker(builder, Marker::unset_bytes,
                {llvm::cast<llvm::CallInst>(fill->getValue())->getArgOperand(0), fill->getRawDest(),
                 fill->getLength()});
    fill->eraseFromParent();
  }
}

}  // namespace tilesim::compile
