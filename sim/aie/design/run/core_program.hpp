#pragma once

#include "sim/aie/design/lower/core/source.hpp"
#include "sim/aie/jit/executable.hpp"
#include "sim/aie/jit/runtime/array_link.hpp"
#include "sim/aie/jit/runtime/machine.hpp"

namespace tilesim::design {

/// Runs the compiled body of one core.
class CoreProgram final : public models::aie::ArrayProgram {
 public:
  CoreProgram(const Design& design, const CoreFunction& function, const jit::Executable& code,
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
  [[nodiscard]] jit::Extent extent_of(std::size_t buffer) const;
  [[nodiscard]] std::optional<unsigned> lock_number(std::size_t lock) const;
  [[nodiscard]] std::vector<jit::Guard> guards() const;
  [[nodiscard]] std::vector<jit::Extent> watched_buffers() const;

  const Design& design_;
  const CoreFunction& function_;
  const jit::Executable& code_;
  std::size_t entry_;
  std::ostream* output_;
  report::FindingLog& log_;

  // A core's thread is never unwound, so nothing that owns memory may live on its stack.
  std::vector<std::uint64_t> arguments_;
  std::optional<jit::Machine> machine_;
  std::optional<jit::ArrayLink> link_;
};

}  // namespace tilesim::design
