#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <optional>
#include <vector>

#include "isa/aie/encoding/itinerary.hpp"
#include "sim/aie/binary/meanings/meaning.hpp"

namespace llvm {
class Value;
}

namespace tilesim::binary {

/// An instruction on its way through the pipeline, with the host values that it holds meanwhile.
struct Flight {
  using File = aie::encoding::File;
  using Value = llvm::Value;

  struct Operand {
    Value* value;
    Value* origin;  ///< Null unless it is a scalar that may be a pointer.
  };

  struct Write {
    const aie::encoding::MachineRegister* to;
    File file;
    Operand held;
    unsigned stage;
    bool is_shown;  ///< By the syntax. The flags are not.
  };

  struct Jump {
    Value* condition;  ///< Null if it always holds.
    Value* target;
    std::optional<std::uint32_t> likely_target;
    bool is_direct;
  };

  std::uint32_t address;
  aie::encoding::Instruction instruction;
  const aie::encoding::Itinerary* itinerary;
  const Meaning* meaning;
  unsigned stage = 0;  ///< The last that it has been through.

  std::map<std::pair<unsigned, File>, Operand> operands = {};  ///< Until it has computed.
  std::map<unsigned, Value*> kept = {};                        ///< Likewise.
  Value* pointer = nullptr;                                    ///< Until it has reached memory.
  Value* may_stray = nullptr;  ///< Likewise: whether this load is for a trip that never comes.
  Value* loaded = nullptr;
  Value* stored = nullptr;
  Value* origin = nullptr;  ///< Of a word that was loaded or is to be stored.
  /// Modes that it has read, and that have changed since. They go by Itinerary::except.
  std::map<unsigned, Value*> old_modes = {};
  std::vector<Write> writes = {};  ///< That have yet to land.
  std::optional<Jump> jump = {};

  /// In an order that is the same for any flight of this instruction at this stage.
  void for_each_value(llvm::function_ref<void(Value*&)> visit) {
    const auto each = [&](auto&... values) { ((values != nullptr ? visit(values) : void()), ...); };
    for (auto& [key, operand] : operands) each(operand.value, operand.origin);
    for (auto& [key, value] : kept) each(value);
    each(pointer, may_stray, loaded, stored, origin);
    for (auto& [key, value] : old_modes) each(value);
    for (Write& write : writes) each(write.held.value, write.held.origin);
    if (jump) each(jump->condition, jump->target);
  }
};

}  // namespace tilesim::binary
