#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "isa/aie/operation.hpp"
#include "sim/clang/llvm_fwd.hpp"

// Machine code, as far as timing needs to know it.
namespace tilesim::schedule {

enum class File {
  none,  ///< It only ties instructions together, as a stack slot does.
  scalar,
  pointer,
  index,  ///< The offsets that an access adds to its pointer.
  vector,
  accumulator,
  load_fifo,  ///< The state of a stream.
  store_fifo,
};

constexpr bool is_narrow(File file) { return file < File::vector; }

/// A virtual register.
struct Value {
  File file = File::scalar;
  unsigned bytes = 4;  ///< The room that it takes in its file.
  /// The IR value that it comes into the block as. Null when an instruction here makes it.
  const llvm::Value* live_in = nullptr;
  /// For a phi of a one-block loop, the values that become it in the next iteration.
  std::vector<unsigned> carried_from = {};
  /// The IR values that it leaves the block in.
  std::vector<const llvm::Value*> live_out = {};
};

struct Input {
  unsigned value;
  std::uint8_t stage = 1;  ///< The pipeline stage at which it is read.
  bool continues = false;  ///< It is a further part of the register that the input before is in.
};

inline constexpr unsigned vector_bytes = 64;
inline constexpr std::uint8_t plain_memory_stage = 5;

/// What an instruction is to the scheduler. The further down, the less may move past it.
enum class Kind {
  plain,
  move,        ///< To another register, or another file.
  copy,        ///< Of a loop's value that outlives its register.
  index_move,  ///< Of an array index, into an address register.
  broadcast,
  shuffle,
  reads_modes,
  sets_modes,
  load,
  store,
  narrow_store,  ///< 8 or 16 bits: a read, a merge and a write.
  spill,         ///< Or a reload.
  event,
  barrier,
  call,
  jump,
};

struct MachineInstruction {
  std::string name;                 ///< Only for reports.
  const llvm::Instruction* origin;  ///< What it was selected from.
  aie::Issue issue;
  Kind kind = Kind::plain;
  std::vector<Input> inputs = {};
  std::optional<unsigned> output = {};

  /// Null if it comes from one of LLVM's own instructions, unless it is fused with an operation.
  const aie::Operation* row = nullptr;
  const llvm::Value* object = nullptr;             ///< What a load reads from, where that is known.
  const llvm::Value* cursor = nullptr;             ///< The pointer that it steps, in a loop.
  unsigned loop_stage = 0;                         ///< Of the first pipeliner.
  std::uint8_t memory_stage = plain_memory_stage;  ///< When it reads or writes memory.
  std::uint32_t callee_cycles = 0;  ///< Of a runtime routine, which has no blocks of its own.

  [[nodiscard]] bool has(Kind wanted) const { return kind == wanted; }
  [[nodiscard]] bool has(aie::Trait trait) const { return row != nullptr && row->has(trait); }
  [[nodiscard]] bool has(aie::Effect effect) const {
    return row != nullptr && row->effect == effect;
  }
  /// Before allocation, Peano gives these no slot.
  [[nodiscard]] bool is_move() const { return kind >= Kind::move && kind <= Kind::index_move; }
  [[nodiscard]] bool is_pure() const { return kind < Kind::reads_modes; }
  [[nodiscard]] bool writes_memory() const {
    return kind == Kind::store || kind == Kind::narrow_store;
  }
  [[nodiscard]] bool uses_memory() const { return kind == Kind::load || writes_memory(); }
  /// Nothing moves across these.
  [[nodiscard]] bool is_fence() const { return kind >= Kind::barrier; }
  [[nodiscard]] bool has_delay_slots() const { return kind >= Kind::call; }
};

struct MachineBlock {
  std::vector<MachineInstruction> code;
  std::vector<Value> values;
  aie::Architecture target;
  bool is_loop = false;       ///< It is its own successor.
  bool has_epilogue = false;  ///< Then that makes the values which later blocks read.

  unsigned add_value(Value value) {
    values.push_back(std::move(value));
    return values.size() - 1;
  }

  /// The instruction that makes each value, or -1.
  [[nodiscard]] std::vector<int> producers() const {
    std::vector<int> producer(values.size(), -1);
    for (unsigned index = 0; index < code.size(); ++index) {
      if (code[index].output) producer[*code[index].output] = index;
    }
    return producer;
  }

  /// Which values are live at its end: those that the next block or the next iteration needs.
  [[nodiscard]] std::vector<bool> survivors() const {
    std::vector<bool> survives(values.size());
    for (unsigned value = 0; value < values.size(); ++value) {
      if (!has_epilogue && !values[value].live_out.empty()) survives[value] = true;
      for (const unsigned source : values[value].carried_from) survives[source] = true;
    }
    return survives;
  }
};

}  // namespace tilesim::schedule
