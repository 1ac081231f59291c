#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "isa/aie/architecture.hpp"
#include "isa/aie/encoding/registers.hpp"

namespace tilesim::binary {

/// Where a chip's registers lie in GuestState::registers. What a register has in one file is always
/// one run of bytes: `ey0` has one for its two vectors, and one for its four words of exponents.
class RegisterFile {
 public:
  struct Run {
    aie::encoding::File file;
    unsigned offset, bytes;
  };

  /// Past a scalar's bytes by this much is its origin: the high half of a guest pointer, or 0.
  static constexpr unsigned origin_distance = 1024;

  static const RegisterFile& of(aie::Architecture architecture);

  [[nodiscard]] const std::vector<Run>& runs(const aie::encoding::MachineRegister& of) const {
    return runs_.at(&of);
  }
  /// In lower case, which makes most names the same on both chips.
  [[nodiscard]] const aie::encoding::MachineRegister& named(std::string_view name) const {
    return *names_.at(std::string(name));
  }

 private:
  explicit RegisterFile(aie::Architecture architecture);

  std::map<const aie::encoding::MachineRegister*, std::vector<Run>> runs_;
  std::map<std::string, const aie::encoding::MachineRegister*> names_;
};

}  // namespace tilesim::binary
