#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/compile/riscv_build.hpp"

// The command lines of clang and the linker, for RISC-V.
namespace tilesim::riscv_tools {

using Arguments = std::vector<std::string>;

enum class Kind { c, cpp, assembly, plain_assembly, object, linker_script, unknown };
Kind kind_of(const std::filesystem::path& path);

// Our own folders.
std::string ztt_headers();
std::string operator_headers();
std::string runtime();
/// Those, and the toolchain's.
Arguments system_header_dirs();

void append(Arguments& arguments, const Arguments& more);
/// Spelt so that no tool takes it for an option or a response file.
std::string operand(const std::filesystem::path& path);

Arguments target_flags(const RiscvBuildRequest& request);
/// The assembler looks in these, and in no system folder.
Arguments include_dirs(const RiscvBuildRequest& request, const Source& source);
/// Ours, picolibc's and libgcc's.
Arguments library_dirs(const RiscvBuildRequest& request);
Arguments source_flags(const RiscvBuildRequest& request, const Source& source,
                       const Arguments& intrinsics);
/// All but the output.
Arguments link_flags(const RiscvBuildRequest& request, const std::string& script,
                     const Arguments& inputs);

}  // namespace tilesim::riscv_tools
