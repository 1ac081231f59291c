#pragma once

#include "sim/aie/jit/runtime/guest_memory.hpp"
#include "sim/base/buffer_roles.hpp"
#include "sim/run/run.hpp"

namespace tilesim {

struct PlacedBuffer {
  const Buffer* buffer;
  std::size_t argument;
  const Signature* entry;  ///< The first to be given it.
  jit::Region region;
};

/// A request's arguments, checked against the signatures and given their places.
struct Binding {
  std::vector<PlacedBuffer> buffers;
  std::vector<std::vector<std::uint64_t>>
      words;  ///< Each step's arguments, as the guest gets them.
};

Binding bind_arguments(const Kernel& kernel, const RunRequest& request);

}  // namespace tilesim
