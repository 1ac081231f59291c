#include "sim/aie/design/run/hazards.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/layout.hpp"
#include "sim/aie/design_traps.hpp"

namespace tilesim::design {
namespace {

using models::aie::Access;
using models::aie::channel_at;

void report_overrun(const DispatchRecord& record, const Design& design, const Chain& chain,
                    report::FindingLog& log) {
  std::set<unsigned> lines;  // All objects of a FIFO share one.
  for (const Transfer& transfer : chain.transfers) {
    const std::int64_t bytes = overrun_bytes(design, transfer, chain);
    if (!chain.is_started || bytes == 0 || !lines.insert(transfer.place.line).second) continue;
    log.note(trap::array_fault, transfer.place.location(),
             fmt::format("{} {} {} bytes past the end of '{}'", record.describe(chain.port),
                         chain.port.direction == Direction::mm2s ? "reads" : "writes", bytes,
                         design.buffers[transfer.buffer.number].name));
  }
}

void report_descriptors(const DispatchRecord& record, report::FindingLog& log) {
  for (const auto& [design, uses] : record.sequence.uses) {
    for (const Chain& chain : design->chains) report_overrun(record, *design, chain, log);
    for (const Chain& chain : uses.overrunning) report_overrun(record, *design, chain, log);
  }
  for (const auto& [op, finding] : record.sequence.findings)
    log.note(finding.first, op->place.location(), finding.second);
  for (const std::size_t command : record.outcome.early_rewrites) {
    log.note(trap::descriptor_in_use, record.place_of_command(command),
             "this changes a descriptor that a queued task has yet to read");
  }
  for (const Port& port : record.outcome.off_array) {
    log.note(trap::assumed_semantics, record.place_of(port),
             record.describe(port) +
                 " addresses a memory tile past the array's edge, which is taken to be its own");
  }
}

void report_queues(const DispatchRecord& record, report::FindingLog& log) {
  const auto channel_of = [&](std::size_t command) {
    return record.describe(channel_at(record.sequence.commands[command].address));
  };
  for (const std::size_t command : record.outcome.lost_tasks) {
    log.note(trap::lost_task, record.place_of_command(command),
             fmt::format("the queue of {} is full, so this task is lost", channel_of(command)));
  }
  for (const std::size_t command : record.outcome.long_polls) {
    if (!record.sequence.queue_polls.contains(command)) continue;
    log.note(trap::full_task_queue, record.place_of_command(command),
             fmt::format("this waits for room in the queue of {}; an aiecc from before September "
                         "2026 does not wait, and the device then loses the task",
                         channel_of(command)));
  }
}

void report_host_overruns(const DispatchRecord& record, report::FindingLog& log) {
  constexpr Trap past_host_buffer{trap::out_of_bounds.id, Severity::warning,
                                  "make the buffer as large as the design's transfers"};
  for (const auto& [access, bytes] : record.outcome.overruns) {
    const auto [buffer, writes] = access;
    const auto gives_it = [index = buffer](const Command& command) {
      return command.kind == Command::Kind::block_word && command.mask != UINT32_MAX &&
             command.value == models::aie::host_address(index) >> 32;
    };
    const std::vector<Command>& commands = record.sequence.commands;
    log.note(past_host_buffer,
             record.place_of_command(std::ranges::find_if(commands, gives_it) - commands.begin()),
             fmt::format("the array {} {} bytes past the end of buffer {}, which only the rest of "
                         "its page makes harmless",
                         writes ? "writes" : "reads", bytes, buffer));
  }
}

void report_race(const DispatchRecord& record, const models::aie::Race& race,
                 report::FindingLog& log) {
  const auto& [tile, address, first, second] = race;
  const auto deed = [&](const Access& access) {
    return (access.by ? record.describe(*access.by) : "the sequence") +
           (access.writes ? " writes" : " reads");
  };
  const void* origin = second.origin != nullptr ? second.origin : first.origin;
  const SourceLocation place = origin != nullptr
                                   ? *static_cast<const SourceLocation*>(origin)
                                   : record.place_of(*(second.by ? second.by : first.by));
  std::string byte = fmt::format("address {:#x} of tile {}", address, to_string(tile));
  for (const TileBuffer& buffer : record.device.design.buffers) {
    if (buffer.tile == tile && address - *buffer.address < buffer.type.bytes())
      byte = fmt::format("byte {} of '{}'", address - *buffer.address, buffer.name);
  }
  log.note(
      trap::data_race, place,
      fmt::format("{} {} and {} it, and nothing orders the two", deed(first), byte, deed(second)));
}

}  // namespace

void report_hazards(const DispatchRecord& record, report::FindingLog& log) {
  report_descriptors(record, log);
  report_queues(record, log);
  report_host_overruns(record, log);
  for (const models::aie::Race& race : record.outcome.races) report_race(record, race, log);
}

}  // namespace tilesim::design
