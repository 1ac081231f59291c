#pragma once

#include <memory>

#include "sim/aie/jit/expand.hpp"
#include "sim/aie/jit/image_cache.hpp"
#include "sim/aie/jit/runtime/guest_state.hpp"

namespace llvm::orc {
class LLJIT;
}

namespace tilesim::jit {

/// An image as machine code in this process, from the cache if it is there.
struct HostCode {
  HostCode(const StoredImage& image, Tier tier);
  ~HostCode();

  std::vector<EntryPoint> entries;  ///< One for each signature.
  std::vector<EntryPoint> initialisers;

 private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
};

}  // namespace tilesim::jit
