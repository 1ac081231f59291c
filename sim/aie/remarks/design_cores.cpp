#include "sim/aie/remarks/design_cores.hpp"

#include <llvm/IR/Module.h>

#include "sim/aie/design/design_request.hpp"
#include "sim/aie/design/lower/buffer_allocation.hpp"
#include "sim/aie/design/lower/core/code.hpp"
#include "sim/aie/design/lower/sequence.hpp"
#include "sim/aie/design/mlir/parser.hpp"
#include "sim/aie/jit/runtime/globals.hpp"

namespace tilesim::remarks {
namespace {

using namespace design;

using Globals = std::map<TileId, std::vector<jit::Extent>>;

// Returns where each core's globals lie.
Globals link_cores(const Design& design, const std::string& device, const DesignRequest& request,
                   llvm::LLVMContext& context, DesignCores& built) {
  const CoreSource bodies = write_cores(design);
  if (bodies.functions.empty()) return {};
  const LinkedCores linked = plan_link(design, bodies, request.path);
  BuildRequest kernels = request.kernels;
  kernels.target = built.target;
  const std::size_t earlier = built.programs.size();
  try {
    std::ranges::move(compile::build_cores(kernels, linked.link, context),
                      std::back_inserter(built.programs));
  } catch (const compile::CannotLink& failure) {
    built.findings.push_back(failure.finding);
    return {};
  }

  Globals globals;
  for (const auto& [tile, place] : linked.cores) {
    DesignCores::Core& core = built.cores.emplace_back(
        device, tile, design.cores.at(tile).stack_bytes, earlier + place.program, place.entry);
    for (const auto& [symbol, object] : linked.link.programs[place.program].link.callees)
      core.callees.insert(symbol);
    globals[tile] = jit::Globals(*built.programs[core.program].module).image().blocks;
  }
  return globals;
}

void lower_configuration_and_sequence(const Module& module, DesignCores& built) {
  if (module.sequence == nullptr) {
    configure(module.designs.front());
    return;
  }
  Dispatcher dispatcher(module);
  const std::vector<SequenceParameter> parameters = read_parameters(*module.sequence);
  if (std::ranges::all_of(parameters, [](const auto& each) { return each.buffer.has_value(); })) {
    dispatcher.lower(std::vector<std::int64_t>(parameters.size()));
    return;
  }
  built.notes.push_back(to_string(module.sequence->place.location()) +
                        ": note: the sequence takes scalars, so only a run checks all of it");
}

}  // namespace

DesignCores build_design(const DesignRequest& request, llvm::LLVMContext& context) {
  const std::string file = request.path, text = text_of(request);
  std::vector<Op> ops = parse(text, file);
  Module module = read_module(ops, request.device, request.sequence, request.target, false);
  DesignCores built{module.designs.front().topology.device.architecture};
  for (Design& design : module.designs) {
    const std::string device(module.designs.size() > 1 ? design.name : "");
    const Globals globals = link_cores(design, device, request, context, built);
    allocate_buffers(design, {globals.begin(), globals.end()});
  }
  lower_configuration_and_sequence(module, built);
  return built;
}

}  // namespace tilesim::remarks
