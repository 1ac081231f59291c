#include "sim/aie/schedule/block_builder.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/register_files.hpp"

namespace tilesim::schedule {

unsigned BlockBuilder::bytes_of(const llvm::Value& value) {
  const llvm::Type* type = value.getType();
  if (type->isPointerTy() || type->isStructTy()) return 4;
  return llvm::divideCeil(type->getPrimitiveSizeInBits().getKnownMinValue(), 8);
}

BlockBuilder::Pieces BlockBuilder::pieces_of(const llvm::Value& value) {
  if (const auto known = pieces_.find(&value); known != pieces_.end()) return known->second;
  // Peano sinks a constant offset from another block into the accesses that use it.
  const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&value);
  if (address != nullptr && address->hasAllConstantIndices()) {
    return pieces_of(*address->getPointerOperand());
  }
  const unsigned bytes = bytes_of(value);
  const auto* constant = llvm::dyn_cast<llvm::Constant>(&value);
  if (bytes == 0 || (constant != nullptr && bytes <= 8)) return {};
  if (constant != nullptr && (constant->isNullValue() || llvm::isa<llvm::UndefValue>(constant))) {
    return Pieces(llvm::divideCeil(bytes, piece_bytes));
  }
  return pieces_[&value] = add_value(file_of(value, target_), bytes, &value);
}

std::vector<Input> BlockBuilder::read(const Pieces& pieces, std::optional<File> file,
                                      const llvm::Instruction& reader, std::uint8_t stage) {
  std::vector<Input> inputs;
  for (unsigned position = 0; position < pieces.size(); ++position) {
    const Piece piece = pieces[position];
    if (piece.value < 0) continue;
    unsigned value = piece.value;
    const File home = block.values[value].file;
    if (file && *file != File::scalar && home != File::scalar) {
      if (home != *file || !is_in_place(pieces, position, *file)) {
        // One move takes a half within the vector file, and otherwise 512 bits.
        const bool by_halves = home == File::vector && *file == File::vector;
        const unsigned width = by_halves || pieces.size() == 1 ? 1 : 2;
        const auto [move, is_new] = moved_.try_emplace(
            {{piece.value, piece.index / width}, *file, home == *file ? position / width : 0});
        if (is_new) {
          const aie::Issue issue = by_halves ? issue::vector_move : issue::slow_move;
          move->second =
              emit({"move", &reader, issue, {}, {{value}}}, *file, width * piece_bytes)[0].value;
        }
        value = move->second;
      }
      // A half with only padding beside it still takes the whole register.
      if (pieces.size() > 1 && (position ^ 1) < pieces.size() && pieces[position ^ 1].value < 0) {
        block.values[value].bytes = std::max(block.values[value].bytes, 2 * piece_bytes);
      }
    }
    if (llvm::none_of(inputs, [&](const Input& input) { return input.value == value; })) {
      inputs.push_back({value, stage});
    }
  }
  return inputs;
}

BlockBuilder::Pieces BlockBuilder::emit(MachineInstruction instruction, File file, unsigned bytes) {
  Pieces pieces;
  if (bytes != 0) {
    pieces = add_value(file, bytes, nullptr);
    instruction.output = pieces[0].value;
  }
  block.code.push_back(std::move(instruction));
  return pieces;
}

BlockBuilder::Pieces BlockBuilder::add_value(File file, unsigned bytes,
                                             const llvm::Value* live_in) {
  // The IR follows a FIFO by a count alone.
  const unsigned room = file >= File::load_fifo ? issue::registers(file, target_).bytes : bytes;
  const int value = block.add_value({file, room, live_in});
  Pieces pieces;
  for (unsigned at = 0; at < bytes; at += piece_bytes) pieces.push_back({value, at / piece_bytes});
  return pieces;
}

// The allocator can put a value anywhere, but only whole, and only once.
bool BlockBuilder::is_in_place(const Pieces& pieces, unsigned position, File file) const {
  const Piece piece = pieces[position];
  const unsigned register_pieces = issue::registers(file, target_).bytes / piece_bytes;
  const unsigned span = std::min({register_pieces, static_cast<unsigned>(pieces.size()),
                                  std::max(block.values[piece.value].bytes / piece_bytes, 1U)});
  const auto* register_start = pieces.begin() + position / register_pieces * register_pieces;
  return piece.index % span == position % span &&
         std::find(register_start, &pieces[position], piece) == &pieces[position];
}

}  // namespace tilesim::schedule
