#pragma once

#include <memory>
#include <span>
#include <string>

#include "sim/compile/build_request.hpp"
#include "sim/compile/signature.hpp"
#include "sim/errors.hpp"

namespace tilesim {

namespace jit {
class Executable;
}

/// Sources compiled for one target. Compile once and run often: copies are cheap.
class Kernel {
 public:
  /// Throws BadRequest or CannotBuild.
  explicit Kernel(const BuildRequest& request);

  [[nodiscard]] aie::Architecture target() const;
  /// In the order of the request.
  [[nodiscard]] std::span<const Signature> entries() const;
  /// The compiler's, as it printed them.
  [[nodiscard]] const std::string& warnings() const;
  /// The user's sources and headers, as they were read. As overlays, they build the same kernel.
  [[nodiscard]] const std::map<std::filesystem::path, std::string>& files() const;

  [[nodiscard]] const jit::Executable& executable() const { return *executable_; }

 private:
  std::shared_ptr<const jit::Executable> executable_;
};

}  // namespace tilesim
