#include "sim/aie/design/run/hazards.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/layout.hpp"
#include "sim/aie/design/run/diagnosis.hpp"
#include "sim/aie/design/run/shared_buffers.hpp"
#include "sim/aie/design_traps.hpp"

namespace tilesim::design {
namespace {

void raise_overrun(const Design& design, const Chain& chain, report::FindingLog& log) {
  std::set<unsigned> lines;  // All objects of a FIFO share one.
  for (const Transfer& transfer : chain.transfers) {
    const std::int64_t bytes = overrun_bytes(design, transfer, chain);
    if (bytes == 0 || !lines.insert(transfer.place.line).second) continue;
    log.note(trap::array_fault, transfer.place.location(),
             fmt::format("{} {} {} bytes past the end of '{}'", describe(design, chain.port),
                         chain.port.direction == Direction::mm2s ? "reads" : "writes", bytes,
                         design.buffers[transfer.buffer.number].name));
  }
}

}  // namespace

std::vector<std::string> report_hazards(const Design& design, const Sequence& sequence,
                                        const models::aie::ArrayOutcome& outcome,
                                        report::FindingLog& log) {
  for (const auto* chains : {&design.chains, &sequence.uses.at(&design).overrunning}) {
    for (const Chain& chain : *chains) {
      if (chain.is_started) raise_overrun(design, chain, log);
    }
  }
  for (const Op* start : sequence.overwritten) {
    log.note(trap::descriptor_in_use, start->place.location(),
             "another transfer has rewritten this task's descriptor since it was configured");
  }
  for (const Port& port : outcome.off_array) {
    log.note(trap::assumed_semantics, place_of(design, sequence, port).location(),
             describe(design, port) +
                 " addresses a memory tile past the array's edge, which is taken to be its own");
  }
  report_races(design, sequence, outcome.races, log);

  auto notes = design.notes;
  bool has_waited = false;
  for (const std::size_t command : outcome.full_queues) {
    const Op& op = *sequence.sources[command];
    if (op.name.find("write") != std::string_view::npos) {
      log.note(trap::full_queue, op.place.location(),
               "this writes to a full queue; a device loses the task, though here it waits");
    } else if (!std::exchange(has_waited, true)) {
      notes.emplace_back(op.place,
                         "this waits for room in a queue of 4 tasks; an aiecc that lacks "
                         "enforce-queue-depth does not, and the device then loses the task");
    }
  }
  std::vector<std::string> lines;
  lines.reserve(notes.size());
  for (const auto& [place, text] : notes)
    lines.push_back(to_string(place.location()) + ": note: " + text);
  return lines;
}

}  // namespace tilesim::design
