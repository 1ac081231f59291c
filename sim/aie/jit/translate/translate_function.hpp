#pragma once

#include <set>
#include <string>

#include "sim/clang/llvm_fwd.hpp"

namespace tilesim::jit {

struct CodeSize {
  std::uint32_t bytes;             ///< Predicted, on a device.
  std::set<std::string> routines;  ///< That it calls.
};

class HostModule;
class ProfileCounters;

/// Writes a guest function anew as host code that counts its cycles and has no pointer into the
/// host: every access goes through the Machine. An LLVM instruction that it does not know is
/// refused by name.
CodeSize translate_function(llvm::Function& guest, HostModule& host,
                            ProfileCounters& profile_counters);

}  // namespace tilesim::jit
