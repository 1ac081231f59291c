#include "sim/design/hazards.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"
#include "sim/design/diagnosis.hpp"
#include "sim/design/shared_buffers.hpp"
#include "sim/report/design_traps.hpp"

namespace tilesim::design {
namespace {

// One past the last byte that it moves. Its descriptor has been checked, so no product overflows.
std::int64_t reach(const Transfer& transfer, const Chain& chain) {
  std::int64_t last = transfer.dimensions.empty() ? transfer.length - 1 : 0;
  std::int64_t steps = transfer.length;
  for (const Dimension& each :
       std::vector(transfer.dimensions.rbegin(), transfer.dimensions.rend())) {
    last += (std::min(each.size, steps) - 1) * each.stride;
    const std::int64_t extent = each.pad_before + each.size + each.pad_after;
    steps = (steps + extent - 1) / extent;
  }
  const std::int64_t passes = chain.transfers.back().next ? INT32_MAX : chain.repeats + 1;
  last += (std::min(transfer.iteration.size, transfer.first_iteration + passes) - 1) *
          transfer.iteration.stride;
  return (transfer.offset + last + 1) * transfer.element_bytes;
}

// Null if the transfer stays inside it, or moves a host's buffer, whose length the run checks.
const TileBuffer* overrun_buffer(const Design& design, const Transfer& transfer,
                                 const Chain& chain) {
  if (transfer.buffer.kind != Value::Kind::buffer) return nullptr;
  const TileBuffer& buffer = design.buffers[transfer.buffer.number];
  return reach(transfer, chain) > buffer.type.bytes() ? &buffer : nullptr;
}

void raise_overrun(const Design& design, const Chain& chain, report::FindingLog& log) {
  std::set<unsigned> lines;  // All objects of a FIFO share one.
  for (const Transfer& transfer : chain.transfers) {
    const TileBuffer* buffer = overrun_buffer(design, transfer, chain);
    if (buffer == nullptr || !lines.insert(transfer.place.line).second) continue;
    log.note(trap::array_fault, transfer.place.location(),
             fmt::format("{} {} {} bytes past the end of '{}'", describe(design, chain.port),
                         chain.port.direction == Direction::mm2s ? "reads" : "writes",
                         reach(transfer, chain) - buffer->type.bytes(), buffer->name));
  }
}

}  // namespace

bool overruns(const Design& design, const Chain& chain) {
  return std::ranges::any_of(chain.transfers, [&](const Transfer& transfer) {
    return overrun_buffer(design, transfer, chain) != nullptr;
  });
}

std::vector<std::string> report_hazards(const Design& design, const Sequence& sequence,
                                        const models::aie::ArrayOutcome& outcome,
                                        report::FindingLog& log) {
  for (const auto* chains : {&design.chains, &sequence.overrunning}) {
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
