#pragma once

#include "sim/aie/design/image/read_container.hpp"
#include "sim/design/run_design.hpp"
#include "xrt/experimental/xrt_elf.h"

namespace xrt::detail {

/// An xclbin or an ELF that the host has opened, or MLIR in place of a full ELF.
/// All here throws BadRequest.
class binary {
 public:
  binary(std::string name, std::string bytes);

  const std::string name, bytes;
  const tilesim::design::ImageKind kind;
  std::optional<tilesim::aie::Architecture> target;
  unsigned columns = 0;
  uuid id;
  std::vector<xclbin::kernel> kernels;

  [[nodiscard]] bool is_mlir() const { return kind == tilesim::design::ImageKind::none; }

  /// Its contexts share it, so that each program is translated once.
  const tilesim::ArrayDesign& design(const std::string& kernel,
                                     const std::optional<tilesim::Source>& instructions);

 private:
  std::map<std::string, tilesim::ArrayDesign> designs_;
};

/// With no setting, it is that of the binary opened last, or of one that the host's command line
/// names, or else AIE2P.
tilesim::aie::Architecture simulated_target();

/// Throws BadRequest if the user has asked for the other device.
void check_device(const std::string& name, std::optional<tilesim::aie::Architecture> target);

}  // namespace xrt::detail
