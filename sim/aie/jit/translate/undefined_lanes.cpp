#include "sim/aie/jit/translate/undefined_lanes.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

#include "isa/aie/include/tilesim/float_controls.h"
#include "isa/aie/include/tilesim/multiply_modes.h"
#include "sim/aie/compile/checks/surprises.hpp"
#include "sim/aie/compile/ir/machine_calls.hpp"
#include "sim/aie/compile/ir/objects.hpp"
#include "sim/aie/guest_headers.hpp"
#include "sim/aie/jit/emit/byte_moves.hpp"
#include "sim/aie/jit/emit/shape.hpp"
#include "sim/aie/traps.hpp"

namespace tilesim::jit {
namespace {

using llvm::Instruction;
using llvm::Value;
using Bytes = std::bitset<aie::Register::capacity>;

Bytes first(unsigned count) { return ~Bytes() >> (Bytes().size() - count); }

/// Follows undefined bytes forward. Where it cannot tell, it takes them as defined.
class UndefinedBytes {
 public:
  UndefinedBytes(llvm::Function& function, aie::Architecture target) : target_(target) {
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&function);
    // What is not yet visited counts as undefined, so that a sum which starts so stays so.
    for (bool changed = true; changed;) {
      changed = false;
      for (const llvm::BasicBlock* block : order) {
        for (const Instruction& instruction : *block) {
          const std::optional<Shape> shape = shape_of(instruction.getType());
          if (!shape || shape->size == 0) continue;
          const Bytes before = of(&instruction);
          const Bytes after = before.any() ? before & compute(instruction, *shape) : before;
          changed |= after != before;
          known_[&instruction] = after;
        }
      }
    }
  }

  [[nodiscard]] Bytes of(const Value* value) const {
    const std::optional<Shape> shape = shape_of(value->getType());
    if (!shape) return {};
    if (const auto known = known_.find(value); known != known_.end()) return known->second;
    if (llvm::isa<Instruction>(value)) return first(shape->size);
    if (!value->getType()->isVectorTy()) return {};
    if (llvm::isa<llvm::UndefValue>(value)) return first(shape->size);
    const auto* lanes = llvm::dyn_cast<llvm::ConstantVector>(value);
    return by_lane(*shape, [&](unsigned lane) {
      return lanes != nullptr && llvm::isa<llvm::UndefValue>(lanes->getOperand(lane));
    });
  }

 private:
  static Bytes by_lane(Shape shape, const auto& is_undefined) {
    Bytes bytes;
    for (unsigned lane = 0; lane < shape.size / shape.lane_size; ++lane) {
      if (is_undefined(lane)) bytes |= first(shape.lane_size) << (lane * shape.lane_size);
    }
    return bytes;
  }

  [[nodiscard]] Bytes compute(const Instruction& instruction, Shape shape) const {
    const auto operand = [&](unsigned index) { return of(instruction.getOperand(index)); };
    if (const aie::Operation* row = compile::operation_of(instruction))
      return operation(llvm::cast<llvm::CallInst>(instruction), *row, shape);
    if (compile::marker_of(instruction)) {
      // A quirk's own finding names the cause.
      const std::string_view text =
          compile::text_of_surprise(llvm::cast<llvm::CallInst>(instruction));
      return text.starts_with(trap::vendor_quirk.id) ? Bytes() : operand(0);
    }

    const Bytes one_lane = first(shape.lane_size);
    const auto offset = [&](unsigned index) -> std::size_t {
      const auto* lane = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(index));
      return lane != nullptr ? lane->getLimitedValue(shape.size + Bytes().size()) * shape.lane_size
                             : SIZE_MAX;
    };
    switch (instruction.getOpcode()) {
      case Instruction::BitCast: return operand(0);
      case Instruction::Add:
      case Instruction::Sub: return operand(0) | operand(1);
      case Instruction::Select: return operand(1) & operand(2);
      case Instruction::ExtractElement: return operand(0) >> offset(1) & one_lane;
      case Instruction::InsertElement:
        if (offset(2) >= shape.size) return {};
        return (operand(0) & ~(one_lane << offset(2))) | operand(1) << offset(2);
      case Instruction::PHI: {
        Bytes bytes = first(shape.size);
        for (const Value* incoming : instruction.operand_values()) bytes &= of(incoming);
        return bytes;
      }
      case Instruction::ShuffleVector:
        return shuffle(llvm::cast<llvm::ShuffleVectorInst>(instruction), shape);
      default: return {};
    }
  }

  [[nodiscard]] Bytes shuffle(const llvm::ShuffleVectorInst& shuffle, Shape shape) const {
    const std::optional<Shape> source = shape_of(shuffle.getOperand(0)->getType());
    if (!source) return {};
    const std::array operands{of(shuffle.getOperand(0)), of(shuffle.getOperand(1))};
    Bytes bytes;
    for (unsigned byte = 0; byte < shape.size; ++byte) {
      const int lane = shuffle.getMaskValue(byte / shape.lane_size);
      const unsigned from = lane * shape.lane_size + byte % shape.lane_size;
      bytes[byte] = lane < 0 || operands[from / source->size][from % source->size];
    }
    return bytes;
  }

  [[nodiscard]] Bytes operation(const llvm::CallInst& call, const aie::Operation& row,
                                Shape shape) const {
    const llvm::SmallVector<Value*> arguments(call.args());
    const auto operands =
        llvm::to_vector(llvm::map_range(arguments, [&](const Value* it) { return of(it); }));
    Bytes bytes;
    if (llvm::all_of(operands, [](const Bytes& operand) { return operand.none(); })) return bytes;
    if (row.flow == aie::Flow::moves) {
      const auto moves = trace_byte_moves(row, arguments, shape, target_, ~Bytes());
      for (unsigned byte = 0; moves && byte < shape.size; ++byte) {
        const std::optional<ByteSource>& source = moves->sources[byte];
        bytes[byte] = source && operands[source->operand][source->byte];
      }
      return bytes;
    }
    for (unsigned index = 0; index < operands.size(); ++index) {
      const Shape from = shape_of(arguments[index]->getType()).value_or(Shape{});
      const bool is_sum = row.accumulates() && arguments[index]->getType() == call.getType();
      const bool lines_up = row.flow == aie::Flow::lanewise || (is_sum && index >= 2);
      if (!lines_up || from.size / from.lane_size != shape.size / shape.lane_size ||
          (is_sum && may_zero_its_accumulator(call, row))) {
        continue;
      }
      bytes |=
          by_lane(shape, [&](unsigned lane) { return operands[index][lane * from.lane_size]; });
    }
    return bytes;
  }

  static bool may_zero_its_accumulator(const llvm::CallInst& call, const aie::Operation& row) {
    const Value* controls = call.getArgOperand(call.arg_size() - 1);
    if (!controls->getType()->isIntegerTy(32)) return false;
    const bool is_integer = row.has(aie::Trait::integer_sum);
    return (llvm::computeKnownBits(controls, call.getDataLayout()).Zero.getZExtValue() &
            (is_integer ? control::zero_first : float_control::zero_first)) == 0;
  }

  aie::Architecture target_;
  std::unordered_map<const Value*, Bytes> known_;
};

/// Locals, and objects that are passed by reference, may well hold padding.
bool is_to_a_buffer(const llvm::StoreInst& store) {
  return llvm::all_of(compile::objects_of(*store.getPointerOperand()), [](const Value* object) {
    const auto* parameter = llvm::dyn_cast<llvm::Argument>(object);
    return llvm::isa<llvm::GlobalVariable>(object) ||
           (parameter != nullptr && parameter->getDereferenceableBytes() == 0 &&
            parameter->getDereferenceableOrNullBytes() == 0 && !parameter->hasStructRetAttr());
  });
}

}  // namespace

void mark_undefined_lanes(llvm::Function& function, aie::Architecture target) {
  const UndefinedBytes undefined(function, target);
  for (Instruction& instruction : llvm::instructions(function)) {
    llvm::IRBuilder<> builder(&instruction);
    const llvm::DILocation* place = instruction.getDebugLoc();
    if (llvm::isa<llvm::AssumeInst>(instruction) && place != nullptr &&
        compile::is_guest_header(place->getFilename()) &&
        !llvm::isa<llvm::Constant>(instruction.getOperand(0))) {
      const Trap out_of_range{trap::undefined_lanes.id, Severity::warning,
                              "keep each index, count and shift within the vector that it is for"};
      compile::emit_surprise(builder, builder.getTrue(),
                             builder.CreateNot(instruction.getOperand(0)), out_of_range,
                             "an argument is out of the range that this call assumes");
    }
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
    if (store != nullptr && undefined.of(store->getValueOperand()).any() &&
        is_to_a_buffer(*store)) {
      compile::emit_surprise(builder, builder.getTrue(), builder.getTrue(), trap::undefined_lanes,
                             "lanes that were never set reach memory");
    }
  }
}

}  // namespace tilesim::jit
