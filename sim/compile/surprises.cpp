#include "sim/compile/surprises.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "sim/compile/machine_calls.hpp"
#include "sim/compile/places.hpp"
#include "sim/report/arithmetic_traps.hpp"

namespace tilesim::compile {
namespace {

constexpr llvm::StringLiteral text_attribute = "tilesim-surprise";

// The arguments of tilesim::marker::surprise.
namespace argument {
constexpr unsigned device = 0, judge = 1, id = 2, message = 3, advice = 4, operands = 5;
}

void inline_judge(llvm::CallInst& call) {
  const auto require = [&](bool holds) {
    if (!holds) refuse(call, "this marker");
  };
  const auto literal = [&](unsigned index) {
    llvm::StringRef text;
    require(llvm::getConstantStringInfo(call.getArgOperand(index), text));
    return std::string_view(text);
  };
  require(call.arg_size() >= argument::operands);
  const auto* trap = std::ranges::find(trap::surprises, literal(argument::id), &Trap::id);
  auto* judge = llvm::dyn_cast<llvm::Function>(call.getArgOperand(argument::judge));
  llvm::Value* device = call.getArgOperand(argument::device);
  llvm::SmallVector<llvm::Value*> operands{device};
  operands.append(call.arg_begin() + argument::operands, call.arg_end());
  // A branch would be taken for the kernel's own, and cost cycles.
  require(trap != trap::surprises.end() && judge != nullptr && judge->size() == 1 &&
          device->getType() == call.getType() &&
          llvm::equal(judge->getFunctionType()->params(),
                      llvm::map_range(operands, [](auto* value) { return value->getType(); })));
  const llvm::Type* harm_type = judge->getReturnType();
  require(harm_type->isIntegerTy(1) ||
          (harm_type->isIntOrIntVectorTy() &&
           harm_type->getPrimitiveSizeInBits() == call.getType()->getPrimitiveSizeInBits()));

  llvm::IRBuilder<> builder(&call);
  llvm::CallInst* harm = builder.CreateCall(judge, operands);
  const Trap advised{(*trap)->id, (*trap)->severity, literal(argument::advice)};
  call.replaceAllUsesWith(
      emit_surprise(builder, device, harm, advised, literal(argument::message)));
  llvm::InlineFunctionInfo info;
  require(llvm::InlineFunction(*harm, info).isSuccess());
  call.eraseFromParent();
}

}  // namespace

llvm::CallInst* emit_surprise(llvm::IRBuilderBase& builder, llvm::Value* device, llvm::Value* harm,
                              const Trap& trap, std::string_view message) {
  llvm::CallInst* marker = emit_marker(builder, Marker::harmed, {device, harm}, device->getType());
  marker->addFnAttr(llvm::Attribute::get(builder.getContext(), text_attribute,
                                         fmt::format("{}\n{}\n{}", trap.id, message, trap.advice)));
  return marker;
}

void inline_judges(llvm::Function& function) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (marker_of(instruction) == Marker::surprise)
      calls.push_back(llvm::cast<llvm::CallInst>(&instruction));
  }
  for (llvm::CallInst* call : calls) inline_judge(*call);
}

void mark_surprise(llvm::Instruction& result, llvm::Instruction& harm, const Trap& trap,
                   std::string_view message) {
  llvm::IRBuilder<> builder(harm.getNextNode());
  builder.SetCurrentDebugLocation(result.getDebugLoc());
  llvm::Value* lanes =
      harm.getType()->isVectorTy() ? builder.CreateSExt(&harm, result.getType()) : &harm;
  llvm::CallInst* marker = emit_surprise(builder, &result, lanes, trap, message);
  result.replaceUsesWithIf(marker, [&](llvm::Use& use) {
    const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    return user->getParent() != marker->getParent() || llvm::isa<llvm::PHINode>(user) ||
           marker->comesBefore(user);
  });
}

std::string_view text_of_surprise(const llvm::CallInst& marker) {
  return marker.getFnAttr(text_attribute).getValueAsString();
}

}  // namespace tilesim::compile
