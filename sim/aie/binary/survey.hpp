#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "sim/aie/binary/program.hpp"

namespace tilesim::binary {

/// What can be told of a program without running it: where control can go, and what its registers
/// are likely to hold. Lifted code tests each guess as it runs.
class Survey {
 public:
  struct Loop {
    std::uint32_t first, last;  ///< Bundles.
    bool is_zero_overhead;
  };

  explicit Survey(const Program& program);

  std::set<std::uint32_t> functions;  ///< What is called.
  std::set<std::uint32_t> entries;    ///< Those, and all else that a jump by a register may reach.
  std::set<std::uint32_t> leaders;    ///< Where paths can meet.
  std::set<std::uint32_t> loop_ends;  ///< What `le` is given.
  std::vector<Loop> loops;            ///< Outer before inner.

  /// The address of each bundle that control can get to.
  [[nodiscard]] const std::set<std::uint32_t>& reached() const { return reached_; }
  /// The start of the function that holds the address, or 0.
  [[nodiscard]] std::uint32_t function_of(std::uint32_t address) const;
  /// The places in the address's function that a register may be given, to jump or loop to.
  [[nodiscard]] std::set<std::uint32_t> labels_near(std::uint32_t address) const;
  /// The innermost, as an index into `loops`.
  [[nodiscard]] std::optional<std::size_t> loop_of(std::uint32_t address) const;
  /// The constant that the function's nearest earlier write gave the register, if it gave one.
  [[nodiscard]] std::optional<std::uint32_t> likely_value(const aie::encoding::MachineRegister& of,
                                                          std::uint32_t address) const;
  /// Whether the function reads a pointer's bits and shifts bytes, as an unaligned access does.
  [[nodiscard]] bool realigns(std::uint32_t address) const;

 private:
  /// A register gets `source`, if there is one, plus a number. With no number it is unknown.
  struct Assignment {
    const aie::encoding::MachineRegister* source = nullptr;
    std::optional<std::uint32_t> number = {};
  };

  void walk(std::uint32_t address);
  void note(const aie::encoding::Instruction& instruction, std::uint32_t address);
  void enter(std::uint32_t address);
  void find_loops();

  const Program& program_;
  std::set<std::uint32_t> reached_, constants_;
  std::vector<std::uint32_t> pending_;
  std::map<const aie::encoding::MachineRegister*, std::map<std::uint32_t, Assignment>> assignments_;
  std::map<std::uint32_t, aie::encoding::Instruction> branches_;
  std::set<std::uint32_t> pointer_reads_, byte_shifts_;
};

}  // namespace tilesim::binary
