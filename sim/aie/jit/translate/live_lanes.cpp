#include "sim/aie/jit/translate/live_lanes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/jit/emit/byte_moves.hpp"
#include "sim/aie/jit/emit/shape.hpp"

namespace tilesim::jit {
namespace {

using Mask = LiveLanes::Mask;

const Mask everything = Mask().set();

bool is_tracked(const llvm::Value& value) {
  return value.getType()->isVectorTy() && shape_of(value.getType());
}

Mask lane_bytes(Shape shape, unsigned lane) {
  return everything >> (Mask().size() - shape.lane_size) << (lane * shape.lane_size);
}

unsigned lanes_in(Shape shape) { return shape.size / shape.lane_size; }

std::optional<Demands> demands_of_move(const llvm::CallInst& call, const aie::Operation& row,
                                       const Mask& live, aie::Architecture target) {
  // In host code, the number of a site follows the operands.
  llvm::SmallVector<llvm::Value*> operands(call.args());
  operands.truncate(std::min<std::size_t>(operands.size(), row.semantics.operand_count));
  const auto moves = trace_byte_moves(row, operands, *shape_of(call.getType()), target, live);
  if (!moves) return {};
  Demands demands(call.getNumOperands());
  for (const auto& [byte, source] : llvm::enumerate(moves->sources)) {
    if (live[byte] && source) demands[source->operand].set(source->byte);
  }
  return demands;
}

Demands demands_of_shuffle(const llvm::ShuffleVectorInst& shuffle, const Mask& live) {
  const Shape result = *shape_of(shuffle.getType());
  const std::optional<Shape> source = shape_of(shuffle.getOperand(0)->getType());
  Demands demands(2);
  for (unsigned lane = 0; source && lane < lanes_in(result); ++lane) {
    const int from = shuffle.getMaskValue(lane);
    if (from < 0) continue;
    // Byte by byte, since the intrinsics move narrow lanes about as 32-bit words.
    const Mask used = (live & lane_bytes(result, lane)) >> (lane * result.lane_size);
    demands[from / lanes_in(*source)] |= used << (from % lanes_in(*source) * result.lane_size);
  }
  return demands;
}

Demands demands_by_lane(const llvm::Instruction& instruction, const Mask& live) {
  const Shape result = *shape_of(instruction.getType());
  Demands demands;
  for (const llvm::Value* operand : instruction.operand_values()) {
    const std::optional<Shape> shape = shape_of(operand->getType());
    const bool lines_up = shape && lanes_in(*shape) == lanes_in(result);
    Mask& demand = demands.emplace_back(lines_up ? Mask() : everything);
    for (unsigned lane = 0; lines_up && lane < lanes_in(result); ++lane) {
      if ((live & lane_bytes(result, lane)).any()) demand |= lane_bytes(*shape, lane);
    }
  }
  return demands;
}

}  // namespace

Demands demands_of(const llvm::Instruction& instruction, const aie::Operation* row,
                   const Mask& live, aie::Architecture target) {
  Demands all(instruction.getNumOperands(), everything);
  if (const auto* extract = llvm::dyn_cast<llvm::ExtractElementInst>(&instruction)) {
    const auto* lane = llvm::dyn_cast<llvm::ConstantInt>(extract->getIndexOperand());
    const std::optional<Shape> shape = shape_of(extract->getVectorOperandType());
    if (lane != nullptr && shape) all[0] = lane_bytes(*shape, lane->getLimitedValue(Mask().size()));
    return all;
  }
  const std::optional<compile::Marker> marker = compile::marker_of(instruction);
  if (marker == compile::Marker::sum_step) return Demands(all.size());  // It only looks on.
  if (!is_tracked(instruction)) return all;
  if (marker == compile::Marker::harmed) return Demands(all.size(), live);

  if (const auto* shuffle = llvm::dyn_cast<llvm::ShuffleVectorInst>(&instruction)) {
    return demands_of_shuffle(*shuffle, live);
  }
  if (llvm::isa<llvm::BitCastInst>(instruction)) return {live};
  if (row != nullptr && row->flow == aie::Flow::moves) {
    return demands_of_move(llvm::cast<llvm::CallInst>(instruction), *row, live, target)
        .value_or(row->has(aie::Trait::keeps_lanes) ? demands_by_lane(instruction, live) : all);
  }
  if (row != nullptr && row->flow == aie::Flow::mixes && row->accumulates()) {
    constexpr unsigned factors = 2;
    for (unsigned index = factors; index < all.size(); ++index) {
      if (instruction.getOperand(index)->getType() == instruction.getType())
        all[index] = demands_by_lane(instruction, live)[index];
    }
    return all;
  }
  const bool is_lanewise = row != nullptr ? row->flow == aie::Flow::lanewise
                                          : !llvm::isa<llvm::CallInst>(instruction) || marker;
  return is_lanewise ? demands_by_lane(instruction, live) : all;
}

Mask lanes_with(const Mask& bytes, Shape shape) {
  Mask lanes;
  for (unsigned lane = 0; lane < lanes_in(shape); ++lane) {
    lanes[lane] = (bytes & lane_bytes(shape, lane)).any();
  }
  return lanes;
}

LiveLanes::LiveLanes(const llvm::Function& function, aie::Architecture target) {
  llvm::SetVector<const llvm::Instruction*> pending;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    pending.insert(&instruction);
  }
  while (!pending.empty()) {
    const llvm::Instruction& instruction = *pending.pop_back_val();
    if (llvm::none_of(instruction.operand_values(), [](auto* v) { return is_tracked(*v); }))
      continue;
    const Demands demands = demands_of(instruction, compile::operation_of(instruction),
                                       live_bytes_[&instruction], target);
    for (const llvm::Use& operand : instruction.operands()) {
      const auto* producer = llvm::dyn_cast<llvm::Instruction>(operand.get());
      if (producer == nullptr || !is_tracked(*producer)) continue;
      Mask& live = live_bytes_[producer];
      if ((demands[operand.getOperandNo()] & ~live).any()) pending.insert(producer);
      live |= demands[operand.getOperandNo()];
    }
  }
}

Mask LiveLanes::bytes_of(const llvm::Instruction& instruction) const {
  const auto live = live_bytes_.find(&instruction);
  return is_tracked(instruction) && live != live_bytes_.end() ? live->second : everything;
}

Mask LiveLanes::of(const llvm::Instruction& instruction) const {
  if (!is_tracked(instruction)) return everything;
  return lanes_with(bytes_of(instruction), *shape_of(instruction.getType()));
}

}  // namespace tilesim::jit
