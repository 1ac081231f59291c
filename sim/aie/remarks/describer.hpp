#pragma once

#include "sim/aie/remarks/calls.hpp"
#include "sim/remarks/remarks.hpp"
#include "sim/report/finding_log.hpp"

namespace tilesim::remarks {

/// Describes the entries of one program. A function that several of them reach is scheduled once.
class Describer {
 public:
  /// Notes the program's own findings, and then strips it of its lines.
  Describer(const compile::GuestProgram& program, report::FindingLog& log);

  /// `kernels` are those that a core's body calls. Throws CannotBuild.
  [[nodiscard]] BuildRemarks describe(const Signature& entry, std::uint32_t stack_budget,
                                      const std::set<std::string>& kernels = {}) const;
  void note_findings_of(const BuildRemarks& build) const;

 private:
  struct Planned {
    const llvm::Function* function;
    std::uint64_t code_bytes;
    std::vector<LoopRemarks> loops = {};
  };
  void plan(llvm::Function& function);

  const compile::GuestProgram& program_;
  report::FindingLog& log_;
  std::vector<RoutineCall> calls_;
  std::vector<Planned> functions_;
  FrameSizes frames_;
  std::size_t code_hash_;
};

}  // namespace tilesim::remarks
