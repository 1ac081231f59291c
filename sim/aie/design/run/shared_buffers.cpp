#include "sim/aie/design/run/shared_buffers.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"
#include "sim/aie/design/run/diagnosis.hpp"
#include "sim/aie/design_traps.hpp"

namespace tilesim::design {
namespace {

using models::aie::Access;
using models::aie::Race;

struct Users {
  unsigned cores = 0, locked_descriptors = 0, others = 0;
};

bool holds(const TileBuffer& buffer, TileId tile, std::uint32_t address) {
  return buffer.tile == tile && address - *buffer.address < buffer.type.bytes();
}

SourceLocation place_of(const Design& design, const Sequence& sequence, const Race& race) {
  for (const Access& access : {race.second, race.first}) {
    if (access.origin != nullptr) return *static_cast<const SourceLocation*>(access.origin);
  }
  return place_of(design, sequence, *(race.second.by ? race.second.by : race.first.by)).location();
}

}  // namespace

void watch_shared_buffers(Design& design, const CoreSource& cores, const Sequence& sequence) {
  std::vector<Users> users(design.buffers.size());
  for (const CoreFunction& function : cores.functions) {
    for (const std::size_t buffer : function.buffers) ++users[buffer].cores;
  }
  for (const Chain& chain : design.chains) {
    for (const Transfer& transfer : chain.transfers) {
      if (transfer.buffer.kind != Value::Kind::buffer) continue;
      Users& of_buffer = users[transfer.buffer.number];
      ++(transfer.acquire && transfer.release ? of_buffer.locked_descriptors : of_buffer.others);
    }
  }
  for (const auto& [buffer, port] : sequence.uses.at(&design).moved) ++users[buffer].others;
  std::set<std::uint32_t> written;
  for (const Command& command : sequence.commands) written.insert(command.address);

  for (std::size_t index = 0; index < design.declared_buffers; ++index) {
    TileBuffer& buffer = design.buffers[index];
    auto [core_count, locked, others] = users[index];
    const std::uint32_t address = models::aie::address_in(buffer.tile, *buffer.address);
    const auto write = written.lower_bound(address);
    if (write != written.end() && *write - address < buffer.type.bytes()) ++others;
    const bool is_guarded = core_count == 1 && locked == 1 && others == 0;
    buffer.is_watched = core_count + locked + others > 1 && !is_guarded;
    if (buffer.is_watched) {
      design.topology.watched.push_back(
          {buffer.tile, *buffer.address, static_cast<std::uint32_t>(buffer.type.bytes())});
    }
  }
}

void report_races(const Design& design, const Sequence& sequence, std::span<const Race> races,
                  report::FindingLog& log) {
  const auto deed = [&](const Access& access) {
    return (access.by ? describe(design, *access.by) : "the sequence") +
           (access.writes ? " writes" : " reads");
  };
  for (const Race& race : races) {
    const TileBuffer& buffer = *std::ranges::find_if(design.buffers, [&](const TileBuffer& each) {
      return holds(each, race.tile, race.address);
    });
    log.note(
        trap::data_race, place_of(design, sequence, race),
        fmt::format("{} byte {} of '{}' and {} it, and nothing orders the two", deed(race.first),
                    race.address - *buffer.address, buffer.name, deed(race.second)));
  }
}

}  // namespace tilesim::design
