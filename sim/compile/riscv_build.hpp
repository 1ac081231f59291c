#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/compile/build_request.hpp"

namespace tilesim {

struct RiscvBuildRequest {
  /// C, C++ and assembly, told apart by suffix. Objects and archives are linked as they are, and a
  /// linker script (.ld) takes the place of ours.
  std::vector<Source> sources;
  unsigned xlen = 64;
  std::vector<std::string> defines = {};  ///< NAME or NAME=VALUE.
  std::vector<std::filesystem::path> include_dirs = {};
  std::uint64_t ram_base = 0x8000'0000;
  std::uint64_t ram_bytes = 256 << 20;

  /// Symbols that the ELF must hold even if nothing refers to them.
  std::vector<std::string> keep = {};
  /// Whether ame_ops supplies the operators that the sources do not define.
  bool link_ame_ops = true;
};

struct RiscvBuild {
  std::string elf;       ///< The file's bytes.
  std::string warnings;  ///< The compiler's and the linker's.
};

/// Whether the suffix is one that `build_riscv` takes.
bool is_riscv_source(const std::filesystem::path& path);

/// Builds a bare-metal IMAFDC program on picolibc. Sources that define `_start` replace our
/// start-up code. Throws BadRequest for a file that cannot be read, and CannotBuild with the tools'
/// messages. Threads may call it side by side.
RiscvBuild build_riscv(const RiscvBuildRequest& request);

}  // namespace tilesim
