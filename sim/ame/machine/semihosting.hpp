#pragma once

#include <optional>
#include <string>

#include "isa/riscv/hart.hpp"
#include "sim/ame/machine/host_files.hpp"
#include "sim/riscv/machine.hpp"

namespace tilesim {

/// Whether the instruction at `pc` is an `ebreak` between the two markers of a semihosting call.
bool is_semihosting_call(const riscv::Ram& ram, std::uint64_t pc);

struct SemihostingOutcome {
  std::int64_t result = -1;      ///< For a0.
  bool fails_parameter = false;  ///< a1 becomes -1.
  std::optional<std::int64_t> exit_code;
  std::optional<std::string> refusal;  ///< Worth telling the user, since the guest may not.
};

/// Carries out the call in a0 and a1, as Arm's semihosting specification 2.0 defines it.
SemihostingOutcome semihost(const riscv::Hart& hart, const riscv::Ram& ram, HostFiles& files,
                            const RiscvRunOptions& options, std::uint64_t cycle);

}  // namespace tilesim
