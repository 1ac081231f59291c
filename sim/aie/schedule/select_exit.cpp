// Instruction selection for the end of a block.
#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/register_files.hpp"
#include "sim/aie/schedule/select.hpp"

namespace tilesim::schedule {
namespace {

// A loop's variables need registers of their own where they start as constants, or as values
// that an outer loop needs again.
void start_next_loop(const llvm::BasicBlock& block, const BlockSetting& setting,
                     BlockBuilder& out) {
  const llvm::BasicBlock* next = block.getSingleSuccessor();
  if (next == nullptr || next == &block) return;
  for (const llvm::PHINode& phi : next->phis()) {
    const llvm::Value* start = phi.getIncomingValueForBlock(&block);
    const bool is_constant = llvm::isa<llvm::Constant>(start);
    const bool is_kept = setting.loop != nullptr && setting.loop->isLoopInvariant(start);
    if (llvm::isa<llvm::UndefValue>(start) || !(is_constant || is_kept)) continue;
    const File file = file_of(phi, setting.target);
    const unsigned bytes = BlockBuilder::bytes_of(phi);
    const bool clears = is_constant && file == File::accumulator;
    const aie::Issue issue = clears        ? issue::clear_accumulator
                             : bytes > 8   ? issue::vector_move
                             : is_constant ? issue::scalar_constant
                                           : issue::scalar_move;
    const unsigned step = clears ? issue::registers(file, setting.target).bytes : vector_bytes;
    for (unsigned done = 0; done < bytes; done += step) {
      const auto copy =
          out.emit({"move", block.getTerminator(), issue}, file, std::min(bytes, step));
      out.block.values[copy[0].value].live_out.push_back(start);
    }
  }
}

}  // namespace

void select_exit(const llvm::BasicBlock& block, const BlockSetting& setting, BlockBuilder& out) {
  for (const llvm::PHINode& phi : block.phis()) {
    if (!out.block.is_loop || setting.free.contains(&phi)) continue;
    const unsigned self = out.pieces_of(phi)[0].value;
    const File file = out.block.values[self].file;
    for (Input input : out.read(out.pieces_of(*phi.getIncomingValueForBlock(&block)), file, phi)) {
      const Value& source = out.block.values[input.value];
      // What one phi hands to another must be copied.
      if (input.value != self && llvm::isa_and_nonnull<llvm::PHINode>(source.live_in) &&
          !is_narrow(file)) {
        input.value =
            out.emit({"move", &phi, issue::vector_move, Kind::move, {input}}, file, source.bytes)[0]
                .value;
      }
      if (input.value != self) out.block.values[self].carried_from.push_back(input.value);
    }
  }
  for (const llvm::Instruction& instruction : block) {
    const bool is_read_later = llvm::any_of(instruction.uses(), [&](const llvm::Use& use) {
      const auto* reader = llvm::cast<llvm::Instruction>(use.getUser());
      return reader->getParent() != &block;
    });
    if (!is_read_later) continue;
    for (const Input input : out.read(out.pieces_of(instruction), {}, instruction)) {
      out.block.values[input.value].live_out.push_back(&instruction);
    }
  }
  start_next_loop(block, setting, out);
  // The loop's start, end and count.
  for (unsigned write = 0; setting.sets_up_loop && write < 3; ++write) {
    const auto result =
        out.emit({"loop setup", block.getTerminator(), issue::loop_setup}, File::scalar, 4);
    out.block.values[result[0].value].live_out.push_back(block.getTerminator());
  }
}

}  // namespace tilesim::schedule
