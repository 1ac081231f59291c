#include "sim/aie/remarks/core_remarks.hpp"

#include <fmt/format.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include "sim/aie/remarks/describer.hpp"
#include "sim/aie/remarks/design_cores.hpp"

namespace tilesim::remarks {
namespace {

// The body takes the name that aiecc gives it.
void name_for(const std::string& device, models::aie::TileId tile, BuildRemarks& build) {
  const std::string name =
      fmt::format("{}{}core_{}_{}", device, device.empty() ? "" : "_", tile.column, tile.row);
  build.code_bytes_by_function[name] = build.code_bytes_by_function.extract(build.symbol).mapped();
  std::ranges::replace(build.deepest_path, build.symbol, name);
  for (LoopRemarks& loop : build.loops) {
    if (loop.function == build.symbol) loop.function = name;
  }
  build.entry = build.symbol = name;
  build.cores = {tile};
  for (LoopRemarks& loop : build.loops) {
    if (build.only_steers(loop)) loop.levers.clear();
  }
}

// Of two cores of one program. Their bodies may stand on other lines, and use other buffers.
bool are_alike(const BuildRemarks& a, const BuildRemarks& b) {
  const auto figures = [](const BuildRemarks& build) {
    std::map<std::string, std::uint64_t> kernels = build.code_bytes_by_function;
    kernels.erase(build.entry);
    std::multiset<std::tuple<unsigned, unsigned, unsigned, std::uint32_t, Bound::Kind>> loops;
    for (const LoopRemarks& loop : build.loops)
      loops.emplace(loop.depth, loop.ii, loop.stages, loop.trips.value_or(0), loop.bound.kind);
    return std::tuple(kernels, loops, build.code_bytes(), build.stack_bytes, build.stack_budget,
                      build.libcalls);
  };
  return figures(a) == figures(b);
}

}  // namespace

Remarks remark_on_cores(const DesignRequest& request) {
  llvm::LLVMContext context;
  const DesignCores design = build_design(request, context);
  Remarks found{
      .target = design.target, .stack_budget = RemarksRequest().stack_bytes, .notes = design.notes};
  report::FindingLog log;
  for (const Finding& finding : design.findings)
    log.note(finding.trap, finding.place, finding.message);

  std::map<std::size_t, Describer> describers;     // By program.
  std::multimap<std::size_t, std::size_t> builds;  // Of each program.
  for (const auto& [device, tile, stack_bytes, index, entry, callees] : design.cores) {
    const compile::GuestProgram& program = design.programs[index];
    const Describer& describer = describers.try_emplace(index, program, log).first->second;
    BuildRemarks build = describer.describe(program.entries[entry], stack_bytes, callees);
    name_for(device, tile, build);
    const auto [begin, end] = builds.equal_range(index);
    const auto twin = std::find_if(begin, end, [&](const auto& other) {
      return are_alike(found.builds[other.second], build);
    });
    if (twin != end) {
      found.builds[twin->second].cores.push_back(tile);
      continue;
    }
    describer.note_findings_of(build);
    builds.emplace(index, found.builds.size());
    found.builds.push_back(std::move(build));
    found.compiler_warnings = program.warnings;
  }
  found.findings = log.findings();
  for (Finding& finding : found.findings) {
    // A body's columns are those of the C++ that stood for it.
    if (finding.place.file == request.path) finding.place.column = 0;
  }
  return found;
}

}  // namespace tilesim::remarks
