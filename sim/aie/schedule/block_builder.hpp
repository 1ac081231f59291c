#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <map>

#include "sim/aie/schedule/instruction.hpp"

namespace tilesim::schedule {

/// Builds a MachineBlock. It tracks each IR vector as 256-bit pieces of machine values, so a
/// concatenation or an extract costs a move only when a reader needs a piece in another register.
class BlockBuilder {
 public:
  static constexpr unsigned piece_bytes = 32;

  struct Piece {
    int value = -1;  ///< None for zeros and padding.
    unsigned index = 0;
    bool is_zero = false;
    auto operator<=>(const Piece&) const = default;
  };
  /// A scalar's pieces are just the values that it depends on.
  using Pieces = llvm::SmallVector<Piece, 4>;

  explicit BlockBuilder(aie::Architecture target) : block{{}, {}, target}, target_(target) {}

  MachineBlock block;
  /// What has been made of array indices already, by index, scale, constant and step.
  std::map<std::tuple<const llvm::Value*, std::int64_t, std::int64_t, std::string>, Pieces>
      index_steps;
  /// Whether the block accesses memory at each pointer that has been asked about.
  llvm::DenseMap<const llvm::Value*, bool> accessed;

  Pieces pieces_of(const llvm::Value& value);
  void define(const llvm::Value& value, Pieces pieces) { pieces_[&value] = std::move(pieces); }

  /// The inputs that read those pieces from `file`, after any moves that it takes.
  std::vector<Input> read(const Pieces& pieces, std::optional<File> file,
                          const llvm::Instruction& reader, std::uint8_t stage = 1);

  /// A byte offset, moved to a general register.
  Pieces read_offset(const llvm::Value& offset, const llvm::Instruction& reader);

  /// Appends an instruction with a result of that many bytes, or with none.
  Pieces emit(MachineInstruction instruction, File file, unsigned bytes);

  static unsigned bytes_of(const llvm::Value& value);

 private:
  Pieces add_value(File file, unsigned bytes, const llvm::Value* live_in);
  /// The value, and its other half if that is one of its own.
  using Padded = std::pair<unsigned, std::optional<unsigned>>;
  Padded beside_zeros(unsigned value, const llvm::Instruction& reader);
  [[nodiscard]] bool is_in_place(const Pieces& pieces, unsigned position, File file) const;

  aie::Architecture target_;
  llvm::DenseMap<const llvm::Value*, Pieces> pieces_;
  std::map<std::tuple<Piece, File, unsigned>, unsigned> moved_;
  std::map<unsigned, Padded> padded_;
  std::optional<unsigned> zeros_;
};

}  // namespace tilesim::schedule
