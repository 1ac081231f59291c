#pragma once

#include "sim/design/core_source.hpp"
#include "sim/execute/array_link.hpp"
#include "sim/execute/executable.hpp"
#include "sim/execute/machine.hpp"

namespace tilesim::design {

/// Runs the compiled body of one core.
class CoreProgram final : public models::aie::ArrayProgram {
 public:
  CoreProgram(const Design& design, const CoreFunction& function, const execute::Executable& code,
              std::size_t entry, std::ostream* output, report::FindingLog& log)
      : design_(design),
        function_(function),
        code_(code),
        entry_(entry),
        output_(output),
        log_(log) {}

  void run(models::aie::CoreServices& core, models::aie::Ports& ports) override;

  /// Raises what can only be told once the array has stopped, and adds in its clamped lanes.
  void finish(std::vector<Clamps>& clamps);
  /// Of the latest lock, stream or cascade operation, or else of the core.
  [[nodiscard]] SourceLocation place() const;

 private:
  [[nodiscard]] execute::Extent extent_of(std::size_t buffer) const;
  [[nodiscard]] std::optional<unsigned> lock_number(std::size_t lock) const;
  [[nodiscard]] std::vector<execute::Guard> guards() const;
  [[nodiscard]] std::vector<execute::Extent> watched_buffers() const;

  const Design& design_;
  const CoreFunction& function_;
  const execute::Executable& code_;
  std::size_t entry_;
  std::ostream* output_;
  report::FindingLog& log_;

  // A core's thread is never unwound, so nothing that owns memory may live on its stack.
  std::vector<std::uint64_t> arguments_;
  std::optional<execute::Machine> machine_;
  std::optional<execute::ArrayLink> link_;
};

}  // namespace tilesim::design
