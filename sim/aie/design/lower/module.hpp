#pragma once

#include <deque>

#include "sim/aie/design/lower/scratchpad.hpp"

namespace tilesim::design {

/// The sequence that is to run, with each device that it needs. It points into the parsed text.
struct Module {
  std::deque<Design> designs;  ///< The sequence's own, then each that it loads.
  const Op* sequence = nullptr;
  std::vector<const Op*> called;  ///< The sequences that it runs, at any depth.
  std::vector<ScratchpadParameter> scratchpad;

  /// Of a symbol that the sequence, or one that it runs, loads.
  [[nodiscard]] const Design& design_named(const Term& symbol) const;
};

/// `device` and `sequence` name one of several. `target` stands in for a placeholder. Without
/// `needs_sequence`, a device may have none, and then the module's is null.
Module read_module(std::span<Op> file, const std::string& device, const std::string& sequence,
                   std::optional<aie::Architecture> target, bool needs_sequence = true);

/// The device that an `aiex.configure` or an `aiex.npu.load_pdi` loads. Null for any other.
const Term* loaded_device(const Op& op);

/// The sequence that an `aiex.run` names.
const Op& called_sequence(const Op& run, const Design& design);

}  // namespace tilesim::design
