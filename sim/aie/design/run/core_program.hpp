#pragma once

#include "sim/aie/design/lower/core/code.hpp"
#include "sim/aie/jit/runtime/array_link.hpp"
#include "sim/aie/jit/runtime/machine.hpp"
#include "sim/design/run_design.hpp"

namespace tilesim::design {

/// Runs the compiled body of one core of one design.
class CoreProgram {
 public:
  /// `watched` says which of the design's buffers are watched for races.
  CoreProgram(const Design& design, const CoreFunction& function, const CoreCode& code,
              const std::vector<bool>& watched, std::ostream* output, report::FindingLog& log)
      : design_(design),
        function_(function),
        code_(*code.executable),
        entry_(code.entry),
        watched_(watched),
        output_(output),
        log_(log) {}

  /// After a reset it starts again, on the globals as it left them unless it `is_fresh`.
  void run(models::aie::CoreServices& core, models::aie::Ports& ports, bool is_fresh);
  /// Raises what can only be told once the array has stopped, and adds in its figures.
  void finish(DesignResult& result);
  /// Adds in what it has done since the last call.
  void add_lap(CoreWork& work);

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
  const std::vector<bool>& watched_;
  std::ostream* output_;
  report::FindingLog& log_;

  // A core's thread is dropped where it stands, so nothing that owns memory may live on its stack.
  std::vector<std::uint64_t> arguments_;
  std::optional<jit::Machine> machine_;
  std::optional<jit::ArrayLink> link_;
};

/// All that a core may be given to run. Its program memory holds the number of one of them.
class CoreLoader final : public models::aie::ArrayProgram {
 public:
  explicit CoreLoader(TileId tile) : tile_(tile) {}

  std::map<std::uint32_t, CoreProgram> programs;
  CoreProgram* latest = nullptr;

  void run(models::aie::CoreServices& core, models::aie::Ports& ports) override;
  /// What its programs have done since the last call.
  CoreWork take_work();

 private:
  TileId tile_;
  CoreWork work_;
};

}  // namespace tilesim::design
