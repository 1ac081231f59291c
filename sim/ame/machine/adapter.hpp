#pragma once

#include <filesystem>
#include <string>

#include "sim/riscv/machine.hpp"

namespace tilesim {

/// A test that the runner of ruyisdk/AME-operator asks for, on the platform that it expects.
class AdapterRequest {
 public:
  struct Answer {
    RiscvResult result;
    std::optional<std::string> response;  ///< JSON. There is none unless the test reached its end.
  };

  /// Throws BadRequest for a request that is malformed, or that its ELF does not match.
  explicit AdapterRequest(const std::filesystem::path& path);

  [[nodiscard]] const RiscvProgram& program() const { return *program_; }
  [[nodiscard]] const RiscvConfig& config() const { return config_; }

  [[nodiscard]] Answer answer(RiscvRunOptions options) const;

 private:
  void read(const std::string& text);

  std::optional<RiscvProgram> program_;
  RiscvConfig config_;
  std::uint64_t done_ = 0, mailbox_ = 0, mailbox_bytes_ = 0;
  std::string response_;  // All but the mailbox.
};

}  // namespace tilesim
