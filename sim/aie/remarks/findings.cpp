#include "sim/aie/remarks/findings.hpp"

#include <fmt/format.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "sim/aie/compile/checks/checks.hpp"
#include "sim/aie/program_memory.hpp"
#include "sim/aie/traps.hpp"
#include "sim/base/wording.hpp"

namespace tilesim::remarks {
namespace {

using Wish = compile::ChessHint::Wish;

// Below this, a pipeline's fill and drain would take back what it gains.
constexpr std::uint32_t least_trips_worth_overlap = 4;

bool would_gain_from_overlap(const LoopRemarks& loop) {
  if (!loop.is_innermost() || loop.is_pipelined()) return false;
  if (loop.trips && *loop.trips < least_trips_worth_overlap) return false;
  if (!loop.is_straight() || loop.bound.kind == Bound::Kind::alias) return true;
  // At least a fifth of a trip is waiting that neither a slot nor a recurrence asks for.
  return 4 * loop.ii >= 5 * std::max(loop.resource_ii, loop.recurrence_ii);
}

// Ported kernels are full of Chess hints, so one is named only where its loop went without.
std::optional<std::string_view> unmet(Wish wish, const LoopRemarks& loop) {
  if (wish == Wish::unrolling) return "the loop is still a loop";
  if (wish == Wish::pipelining && would_gain_from_overlap(loop)) return "the loop is not pipelined";
  if (wish == Wish::trip_count && loop.is_innermost() && !loop.least_trips) {
    return "nothing else promises the loop's trips";
  }
  return std::nullopt;
}

void note_loop(const LoopRemarks& loop, std::span<const compile::ChessHint> hints,
               report::FindingLog& log) {
  for (const compile::ChessHint& hint : hints) {
    if (hint.loop.line != loop.place.line || hint.loop.file != loop.place.file) continue;
    if (const auto lack = unmet(hint.wish, loop)) {
      log.note(trap::chess_hint, hint.place,
               fmt::format("{} means nothing to Peano, and {}", hint.name, *lack));
    }
  }
  if (would_gain_from_overlap(loop)) {
    log.note(trap::not_pipelined, loop.place,
             fmt::format("its trips are predicted not to overlap: {}{}", loop.bound.explanation,
                         loop.levers.empty() ? "" : fmt::format(" (lever {})", loop.levers[0].id)));
  }
}

}  // namespace

void note_findings(const BuildRemarks& build, std::span<const compile::ChessHint> hints,
                   std::span<const RoutineCall> calls, report::FindingLog& log) {
  for (const FailedPragma& pragma : build.failed_pragmas) {
    log.note(trap::failed_pragma, pragma.loop,
             "the optimiser could not honour the pragma: " +
                 pragma.message.substr(0, pragma.message.find(':')));
  }
  for (const RoutineCall& call : calls) {
    if (!call.is_hot || !build.libcalls.contains(call.routine)) continue;
    log.note(trap::libcall, call.place, "the loop calls the runtime routine " + call.routine);
  }
  for (const LoopRemarks& loop : build.loops) {
    if (!build.only_steers(loop) && !loop.is_machine_code) note_loop(loop, hints, log);
  }
  if (build.stack_bytes > build.stack_budget) {
    log.note(
        trap::stack_over_budget, build.place,
        fmt::format("the frames of {} are predicted to take {} bytes, of a stack of {}",
                    fmt::join(build.deepest_path, " > "), *build.stack_bytes, build.stack_budget));
  }
  if (build.program_bytes() > program_memory_bytes) {
    log.note(trap::program_memory, build.place,
             report::program_too_large(build.entry, build.program_bytes(),
                                       !build.is_machine_code || !build.libcalls.empty()));
  }
}

void note_broken_promises(llvm::Module& module, report::FindingLog& log) {
  for (llvm::Function& function : module) {
    for (const auto& [place, trips, least, most] : compile::sure_breaches(function))
      log.note(trap::broken_constant_promise, place, breach("runs", trips, least, most));
  }
}

}  // namespace tilesim::remarks
