#include "sim/aie/schedule/block_builder.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

#include <ranges>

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
  if (constant != nullptr &&
      (llvm::isa<llvm::UndefValue>(constant) ||
       llvm::PatternMatch::match(constant, llvm::PatternMatch::m_Zero()) ||
       llvm::PatternMatch::match(constant, llvm::PatternMatch::m_PosZeroFP()))) {
    return Pieces(llvm::divideCeil(bytes, piece_bytes),
                  {.is_zero = !llvm::isa<llvm::UndefValue>(constant)});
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
    std::optional<unsigned> zeros;
    const File home = block.values[value].file;
    if (file && !is_narrow(*file) && !is_narrow(home)) {
      if (home != *file || !is_in_place(pieces, position, *file)) {
        // One move takes a half within the vector file, and otherwise 512 bits.
        const bool by_halves = home == File::vector && *file == File::vector;
        const unsigned width = by_halves || pieces.size() == 1 ? 1 : 2;
        const auto [move, is_new] = moved_.try_emplace(
            {{piece.value, piece.index / width}, *file, home == *file ? position / width : 0});
        if (is_new) {
          const aie::Issue issue =
              by_halves && piece.index % 2 == 0 ? issue::vector_move : issue::slow_move;
          move->second =
              emit({"move", &reader, issue, Kind::move, {{value}}}, *file, width * piece_bytes)[0]
                  .value;
        }
        value = move->second;
      }
      // A half with only padding beside it still takes the whole register.
      if ((position ^ 1) < pieces.size() && pieces[position ^ 1].value < 0) {
        if (pieces[position ^ 1].is_zero && *file == File::vector) {
          std::tie(value, zeros) = beside_zeros(value, reader);
        }
        if (!zeros)
          block.values[value].bytes = std::max(block.values[value].bytes, 2 * piece_bytes);
      }
    }
    if (llvm::none_of(inputs, [&](const Input& input) { return input.value == value; })) {
      inputs.push_back({value, stage, !is_narrow(home) && !inputs.empty()});
      if (zeros) inputs.push_back({*zeros, stage, true});
    }
  }
  return inputs;
}

BlockBuilder::Pieces BlockBuilder::read_offset(const llvm::Value& offset,
                                               const llvm::Instruction& reader) {
  Pieces& known = index_steps[{&offset, 0, 0, "move"}];
  if (known.empty())
    known =
        emit({"move", &reader, issue::scalar_move, Kind::move, read(pieces_of(offset), {}, reader)},
             File::scalar, 4);
  return known;
}

BlockBuilder::Pieces BlockBuilder::emit(MachineInstruction instruction, File file, unsigned bytes) {
  Pieces pieces;
  if (bytes != 0) {
    // An instruction's second result has a register of its own kind, such as a mask's.
    const bool is_second = instruction.issue.slots == aie::slot::none && file == File::scalar;
    pieces = add_value(is_second ? File::none : file, bytes, nullptr);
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

// A move puts zeros in the other half of a value's register: after the value, if what makes that
// writes both halves. Beside a load, a loop keeps them for good.
BlockBuilder::Padded BlockBuilder::beside_zeros(unsigned value, const llvm::Instruction& reader) {
  if (block.values[value].live_in != nullptr) return {value, {}};
  if (const auto known = padded_.find(value); known != padded_.end()) return known->second;
  const MachineInstruction& writer =
      *std::ranges::find(block.code | std::views::reverse, value, &MachineInstruction::output);
  const bool writes_both = writer.issue.slots == aie::slot::mv && !writer.is_move();
  if (block.is_loop && writer.has(Kind::load)) return padded_[value] = {value, {}};
  if (!zeros_)
    zeros_ = block.add_value(
        {File::vector, piece_bytes, llvm::Constant::getNullValue(reader.getOperand(0)->getType())});
  MachineInstruction move{"move", &reader, issue::slow_move, Kind::move, {{*zeros_}}};
  if (!writes_both)
    return padded_[value] = {value,
                             static_cast<unsigned>(emit(move, File::vector, piece_bytes)[0].value)};
  move.inputs.push_back({value});
  return padded_[value] = {
             static_cast<unsigned>(emit(move, File::vector, 2 * piece_bytes)[0].value), {}};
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
