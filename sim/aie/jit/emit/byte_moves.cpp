#include "sim/aie/jit/emit/byte_moves.hpp"

#include <llvm/IR/Constants.h>

#include "sim/aie/jit/emit/shape.hpp"

namespace tilesim::jit {

// Runs the operation on bytes that spell their own place, to see where each one goes.
std::optional<ByteMoves> trace_byte_moves(const aie::Operation& row,
                                          llvm::ArrayRef<llvm::Value*> operands, Shape result,
                                          aie::Architecture target,
                                          const std::bitset<aie::Register::capacity>& live_lanes) {
  if (operands.size() != row.semantics.operand_count || row.semantics.compute == nullptr) return {};
  aie::Operands by_operand;
  aie::Operands by_byte;
  for (unsigned index = 0; index < operands.size(); ++index) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(operands[index]);
    const std::optional<Shape> shape = shape_of(operands[index]->getType());
    if (!shape || (constant == nullptr && shape->size < 16)) return {};
    aie::Register& value = by_byte[index];
    value.size = shape->size;
    value.lane_size = shape->lane_size;
    for (unsigned byte = 0; byte < value.size; ++byte) value.bytes[byte] = byte;
    if (constant != nullptr) value.set(0, constant->getLimitedValue());
    by_operand[index] = value;
    if (constant == nullptr) by_operand[index].bytes.fill(index + 1);
  }

  aie::Context context;
  context.architecture = target;
  context.live_lanes = live_lanes;
  aie::Register operand_of{.size = result.size, .lane_size = result.lane_size};
  aie::Register byte_of = operand_of;
  row.semantics.compute(context, operand_of, by_operand);
  row.semantics.compute(context, byte_of, by_byte);

  ByteMoves moves{std::vector<std::optional<ByteSource>>(result.size), !context.notices.empty()};
  for (unsigned byte = 0; byte < result.size; ++byte) {
    const unsigned source = operand_of.bytes[byte];
    if (source >= 1 && source <= operands.size())
      moves.sources[byte] = ByteSource{source - 1, byte_of.bytes[byte]};
  }
  return moves;
}

}  // namespace tilesim::jit
