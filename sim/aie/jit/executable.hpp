#pragma once

#include <atomic>
#include <mutex>

#include "sim/aie/jit/host_code.hpp"

namespace tilesim::jit {

/// A kernel, ready to run. It holds no state of a run, so any number of runs can share it.
class Executable : public StoredImage {
 public:
  Executable(StoredImage image, Tiering tiering, Home home);

  /// The host code for the next call, in whichever tier is due.
  [[nodiscard]] const HostCode& code() const;
  /// Adds a call's cycles to the total that decides when the optimised tier takes over.
  void count(std::uint64_t cycles) const { cycles_run_ += cycles; }

 private:
  std::uint64_t cycles_before_optimising_;
  mutable std::atomic<std::uint64_t> cycles_run_ = 0;
  mutable std::array<std::once_flag, 2> made_;
  mutable std::array<std::optional<HostCode>, 2> tiers_;
};

}  // namespace tilesim::jit
