#include "sim/aie/design/lower/fifos/accesses.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

FifoAccess read_access(const Op& op, TileId core, const std::vector<const Op*>& loops) {
  const auto operands = op.terms().inside("(").items();
  if (operands.empty()) reject(op.place, "a count of objects is missing");
  return {&op,
          core,
          op.terms().first(Kind::symbol).text,
          operands.size() > 1 ? std::optional(operands[0][0].text == "Produce") : std::nullopt,
          operands.back()[0].integer(0, models::aie::max_lock_value),
          op.name.ends_with("release"),
          op.terms().has("!aie.objectfifosubview"),
          loops};
}

void collect(const Op& parent, std::optional<TileId> core, std::vector<const Op*>& loops,
             std::vector<FifoAccess>& accesses) {
  const bool is_loop = parent.name == "scf.for" || parent.name == "affine.for";
  if (is_loop) loops.push_back(&parent);
  for (const Term* region : parent.terms().all(Kind::region)) {
    for (const Op& op : region->ops) {
      if (op.name != "aie.objectfifo.acquire" && op.name != "aie.objectfifo.release") {
        collect(op, core, loops, accesses);
      } else if (core) {
        accesses.push_back(read_access(op, *core, loops));
      } else {
        reject(op.place, fmt::format("'{}' belongs in the body of a core", op.name));
      }
    }
  }
  if (is_loop) loops.pop_back();
}

// As in mlir-aie, only a loop with no inner loop on that FIFO is held to this.
void verify_loops(std::span<const FifoAccess> accesses) {
  struct Tally {
    std::int64_t acquired = 0, released = 0;
    const Op* release = nullptr;
    bool is_nested = false;
  };
  std::map<std::tuple<const Op*, std::string_view, std::optional<bool>>, Tally> tallies;
  for (const FifoAccess& access : accesses) {
    for (const Op* loop : access.loops) {
      Tally& tally = tallies[{loop, access.name, access.produces}];
      tally.is_nested |= loop != access.loops.back();
      (access.releases ? tally.released : tally.acquired) += access.count;
      if (access.releases) tally.release = access.op;
    }
  }
  for (const auto& [key, tally] : tallies) {
    if (tally.is_nested || tally.released <= tally.acquired) continue;
    exceed(tally.release->place,
           fmt::format("each pass of this loop releases {} of '{}', but acquires {}",
                       tally.released, std::get<1>(key), tally.acquired));
  }
}

}  // namespace

std::vector<FifoAccess> read_fifo_accesses(const Design& design) {
  std::vector<FifoAccess> accesses;
  std::vector<const Op*> loops;
  for (const auto& [tile, core] : design.cores) collect(*core.op, tile, loops, accesses);
  for (const Op& op : design.op->region()) {
    if (op.name != "aie.core") collect(op, std::nullopt, loops, accesses);
  }
  if (std::ranges::none_of(accesses, &FifoAccess::gives_view)) verify_loops(accesses);
  return accesses;
}

}  // namespace tilesim::design
