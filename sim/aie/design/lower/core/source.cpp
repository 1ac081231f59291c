#include "sim/aie/design/lower/core/source.hpp"

#include <fmt/format.h>

#include "sim/aie/compile/link/core_calls.hpp"
#include "sim/aie/design/lower/core/operations.hpp"
#include "sim/aie/design/mlir/unread.hpp"

namespace tilesim::design {

CoreSource write_cores(const Design& design) {
  CoreSource source;
  std::set<const Op*> declared;
  bool uses_api = false;
  for (const auto& [tile, core] : design.cores) {
    if (!core.elf_file.empty()) continue;
    CoreWriter writer(design, tile);
    // MLIR's canonicaliser moves constants out of the cores.
    for (const Op& op : design.op->region()) {
      if (op.name == "arith.constant" || op.name == "ub.poison") write_region({&op, 1}, writer);
    }
    await_parameters(writer);
    write_region(core.op->region(), writer);
    refuse_unread_within(*core.op);
    for (const Op* callee : writer.callees) {
      if (declared.insert(callee).second) source.text += kernel_declaration(*callee);
    }
    for (const Op* global : writer.globals) {
      if (declared.insert(global).second) source.text += global_definition(*global);
    }
    uses_api |= writer.uses_api;
    const std::string name = fmt::format("{}{}_{}", compile::core_prefix, tile.column, tile.row);
    source.text += writer.function(name);
    source.functions.push_back({tile, name, writer.buffers, writer.callees, writer.locks});
  }
  if (uses_api) source.text.insert(0, "#include <aie_api/aie.hpp>\n");
  return source;
}

}  // namespace tilesim::design
