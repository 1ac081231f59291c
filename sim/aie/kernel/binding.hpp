#pragma once

#include "sim/aie/jit/runtime/guest_memory.hpp"
#include "sim/base/composition.hpp"
#include "sim/run/run.hpp"

namespace tilesim {

/// A request's arguments, checked against the signatures and given their places.
struct Binding {
  /// Throws BadRequest.
  Binding(const Kernel& kernel, const RunRequest& request);

  Composition composition;
  std::map<std::size_t, jit::Region> buffers;     ///< By argument.
  std::vector<std::vector<std::uint64_t>> words;  ///< Each step's, as the guest gets them.
};

}  // namespace tilesim
