#pragma once

#include <memory>

#include "models/aie/dispatch.hpp"
#include "models/aie/ports.hpp"
#include "models/aie/state.hpp"
#include "models/aie/topology.hpp"

namespace tilesim::models::aie {

/// An array with its controller and the host's memory, in a simulation of its own. It takes one
/// dispatch after another, from any thread, and each finds it as the last one left it.
class Npu {
 public:
  /// The programs must outlive it.
  Npu(const Topology& topology, const std::map<TileId, ArrayProgram*>& programs);
  ~Npu();

  /// Runs until the sequence ends or cannot. If it does not finish, no other dispatch may follow.
  DispatchOutcome run(const Dispatch& dispatch);
  ArrayState state();
  /// Of the last dispatch.
  [[nodiscard]] const DependenceGraph& dependences() const;

 private:
  struct Platform;
  std::unique_ptr<Platform> platform_;
};

}  // namespace tilesim::models::aie
