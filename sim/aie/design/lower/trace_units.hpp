#pragma once

#include "models/aie/trace_registers.hpp"
#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// One `aie.trace`.
struct TracedModule {
  /// What starts or stops it.
  struct Trigger {
    unsigned event;
    std::optional<unsigned> broadcast = {};  ///< If the text gives the event as that.
  };

  const Op* op;
  models::aie::ModuleId module;
  unsigned packet_type;
  std::optional<unsigned> packet_id = {};
  std::optional<Trigger> start = {}, stop = {};
};

/// Refuses one that mlir-aie's verifier would.
TracedModule read_trace(const Op& trace, const Design& design);

/// The writes that set its trace unit up, in aiecc's order.
std::vector<models::aie::Command> unit_writes(const TracedModule& traced);

}  // namespace tilesim::design
