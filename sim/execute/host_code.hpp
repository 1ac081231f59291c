#pragma once

#include <memory>

#include "sim/execute/expand.hpp"
#include "sim/execute/guest_state.hpp"
#include "sim/execute/image_cache.hpp"

namespace llvm::orc {
class LLJIT;
}

namespace tilesim::execute {

/// An image as machine code in this process, from the cache if it is there.
struct HostCode {
  HostCode(const StoredImage& image, Tier tier);
  ~HostCode();

  std::vector<EntryPoint> entries;  ///< One for each signature.
  std::vector<EntryPoint> initialisers;

 private:
  std::unique_ptr<llvm::orc::LLJIT> jit_;
};

}  // namespace tilesim::execute
