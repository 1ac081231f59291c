#pragma once

#include "sim/aie/design/lower/core/code.hpp"
#include "sim/aie/design/run/core_setup.hpp"
#include "sim/aie/design/run/machine_programs.hpp"
#include "sim/aie/jit/runtime/machine.hpp"
#include "sim/design/run_design.hpp"

namespace tilesim::design {

/// Runs one program on one core.
class CoreProgram {
 public:
  CoreProgram(CoreSetup setup, const CoreCode& code, std::ostream* output, report::FindingLog& log)
      : setup_(std::move(setup)),
        code_(code.executable),
        entry_(code.entry),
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
  CoreSetup setup_;
  std::shared_ptr<const jit::Executable> code_;
  std::size_t entry_;
  std::ostream* output_;
  report::FindingLog& log_;

  // A core's thread is dropped where it stands, so nothing that owns memory may live on its stack.
  std::optional<jit::Machine> machine_;
  std::optional<jit::ArrayLink> link_;
};

/// Runs what a core finds in its program memory: machine code, or the number of a compiled program.
class CoreLoader final : public models::aie::ArrayProgram {
 public:
  CoreLoader(TileId tile, MachinePrograms& machine_programs, std::ostream* output,
             report::FindingLog& log)
      : tile_(tile), machine_programs_(machine_programs), output_(output), log_(log) {}

  std::optional<CoreSetup> machine_setup;  ///< None where it is given no machine code.
  CoreProgram* latest = nullptr;

  void add(std::uint32_t number, const CoreSetup& setup, const CoreCode& code);
  void run(models::aie::CoreServices& core, models::aie::Ports& ports) override;
  void finish(DesignResult& result);
  /// What its programs have done since the last call.
  CoreWork take_work();

 private:
  CoreProgram& lift(models::aie::Ports& ports);

  TileId tile_;
  MachinePrograms& machine_programs_;
  std::ostream* output_;
  report::FindingLog& log_;
  std::map<std::uint32_t, CoreProgram> compiled_;
  std::map<const jit::Executable*, CoreProgram> lifted_;
  CoreWork work_;
};

}  // namespace tilesim::design
