#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "models/aie/timing.hpp"
#include "sim/aie/design/run/alike.hpp"
#include "sim/aie/design/run/bottleneck_report.hpp"
#include "sim/aie/design/run/report.hpp"
#include "sim/aie/design/run/states.hpp"
#include "sim/aie/kernel/report.hpp"
#include "sim/base/wording.hpp"
#include "sim/report/text.hpp"

// A design's report as text.
namespace tilesim::report {
namespace {

using models::aie::Direction;
using models::aie::TileId;
using models::aie::TileKind;
using End = ObjectFifo::End;

struct Row {
  std::vector<std::string> cells;
  std::string name = {};
};

// The first row has the headings. With no other, there is no table.
std::string table(const std::vector<Row>& rows) {
  if (rows.size() == 1) return "";
  std::vector<std::size_t> widths(rows.front().cells.size(), 9);
  for (const Row& row : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at)
      widths[at] = std::max(widths[at], row.cells[at].size() + 1);
  }
  std::string text;
  for (const auto& [cells, name] : rows) {
    for (std::size_t at = 0; at < widths.size(); ++at)
      text += fmt::format("{:>{}}", cells[at], widths[at]);
    text += name.empty() ? "\n" : fmt::format("  {}\n", name);
  }
  return text;
}

// "5", or "5 to 7".
std::string range(const std::string& least, const std::string& most, const char* joint) {
  return least == most ? least : least + joint + most;
}

std::string range_of(const auto& members, const auto& count) {
  const auto [least, most] = std::ranges::minmax(members, {}, count);
  return range(std::to_string(count(least)), std::to_string(count(most)), "-");
}

// Members that lie within a point of each other get one figure.
std::string share_of(const auto& members, const auto& cycles, const DesignResult& result) {
  const auto [first, last] = std::ranges::minmax(members, {}, cycles);
  const double least = 100 * result.share(cycles(first)), most = 100 * result.share(cycles(last));
  if (most - least <= 1) return fmt::format("{:.1f}%", (least + most) / 2);
  return fmt::format("{:.0f}-{:.0f}%", least, most);
}

Row headings_of(std::span<const State> states) {
  Row row{std::vector<std::string>(states.size())};
  std::ranges::transform(states, row.cells.begin(), name_of);
  return row;
}

template <class Member>
Row row_of(const Group<Member>& actors, std::span<const State> states, const DesignResult& result) {
  Row row{std::vector<std::string>(states.size()), actors.name};
  std::ranges::transform(states, row.cells.begin(), [&](State state) {
    return share_of(
        actors.members, [&](const Actor* actor) { return actor->activity[state]; }, result);
  });
  return row;
}

std::string intervals_of(const Group<CoreActor>& cores) {
  std::vector<std::uint64_t> extremes;
  for (const CoreActor* core : cores.members) {
    if (core->work.intervals.empty()) continue;
    const auto [least, most] = std::ranges::minmax(core->work.intervals);
    extremes.insert(extremes.end(), {least, most});
  }
  return extremes.empty() ? "-" : range_of(extremes, std::identity());
}

std::string cores_table(const DesignResult& result) {
  std::vector<Row> rows{headings_of(core_states)};
  rows[0].cells.insert(rows[0].cells.end(), {"interval", "stack", "program"});
  for (const Group<CoreActor>& cores : alike_cores(result)) {
    auto& cells = rows.emplace_back(row_of(cores, core_states, result)).cells;
    cells.push_back(intervals_of(cores));
    for (const auto bytes : {&CoreWork::stack_bytes, &CoreWork::program_bytes})
      cells.push_back(
          range_of(cores.members, [&](const CoreActor* core) { return core->work.*bytes; }));
  }
  return table(rows);
}

// Of more lines than fit, it keeps the busiest.
std::string channels_table(const DesignResult& result) {
  constexpr std::size_t most_lines = 12;
  const auto busy = [](const Group<Actor>& channels) {
    const auto cycles = [](const Actor* channel) { return channel->activity[State::busy]; };
    return cycles(std::ranges::max(channels.members, {}, cycles));
  };
  std::vector<Group<Actor>> groups = alike_channels(result);
  std::uint64_t left_out = 0, their_cycles = 0;
  while (groups.size() > most_lines) {
    const auto idlest = std::ranges::min_element(groups, {}, busy);
    left_out += idlest->members.size();
    their_cycles = busy(*idlest);
    groups.erase(idlest);
  }
  std::vector<Row> rows(1 + groups.size(), headings_of(channel_states));
  std::ranges::transform(groups, rows.begin() + 1, [&](const Group<Actor>& channels) {
    return row_of(channels, channel_states, result);
  });
  if (left_out == 0) return table(rows);
  return fmt::format("{}{:8.1f}% at most for {}\n", table(rows), 100 * result.share(their_cycles),
                     counted(left_out, "other channel"));
}

Row row_of(const Group<End>& ends, const DesignResult& result) {
  const End& first = *ends.members.front();
  Row row{{std::to_string(first.depth), "-", "-", "-", "-"}, ends.name};
  if (first.depth != first.depth_asked) {
    row.name += fmt::format(": its depth is {} from {}",
                            first.depth < first.depth_asked ? "cut" : "raised", first.depth_asked);
  }
  if (first.occupancy.cycles.empty()) return row;
  row.cells[1] = range_of(ends.members, [](const End* end) { return end->occupancy.peak; });
  row.cells[2] = range_of(ends.members, [](const End* end) { return end->occupancy.held; });
  row.cells[3] = share_of(ends.members, std::mem_fn(&End::full_cycles), result);
  row.cells[4] = share_of(ends.members, std::mem_fn(&End::empty_cycles), result);
  return row;
}

std::string fifos_table(const DesignResult& result) {
  std::vector<Row> rows{{{"depth", "peak", "held", "full", "empty"}}};
  for (const FifoFamily& family : alike_fifos(result)) {
    for (const Group<End>& ends : family.ends) rows.push_back(row_of(ends, result));
  }
  return table(rows);
}

std::string busiest_core(const DesignResult& result) {
  if (result.cores.empty()) return "";
  const CoreActor& core = *std::ranges::max_element(
      result.cores, {}, [](const Actor& each) { return each.activity[State::busy]; });
  const std::string profile = to_text(core.work.profile);
  if (profile.empty()) return "";
  return fmt::format("the busy cycles of {}:\n{}", core.name, profile);
}

// The room that is left for deeper FIFOs.
std::string fullest_memories(const DesignResult& result) {
  std::map<std::pair<TileId, std::string_view>, std::uint64_t> used;
  for (const auto* regions : {&result.buffers, &result.reserved}) {
    for (const MemoryRegion& region : *regions) used[{region.tile, region.device}] += region.bytes;
  }
  std::map<TileKind, std::pair<TileId, std::uint64_t>, std::greater<>> fullest;
  for (const auto& [owner, bytes] : used) {
    auto& most = fullest.try_emplace(owner.first.kind(), owner.first, bytes).first->second;
    if (bytes > most.second) most = {owner.first, bytes};
  }
  std::vector<std::string> parts;
  parts.reserve(fullest.size());
  for (const auto& [kind, most] : fullest) {
    const auto& [tile, bytes] = most;
    parts.push_back(fmt::format("{} of {} bytes in {} {}", bytes, tile.traits().memory_bytes,
                                tile.traits().name, to_string(tile)));
  }
  return parts.empty() ? "" : fmt::format("fullest: {}\n", fmt::join(parts, ", and "));
}

std::string shares_of_peak(const DesignResult& result) {
  std::string text;
  if (!result.cores.empty()) {
    text = fmt::format("compute: {:.1f}% of the peak of {}", 100 * result.compute_share(),
                       counted(result.cores.size(), "core"));
    if (result.device_compute_share() < result.compute_share())
      text += fmt::format(", and {:.1f}% of the device's", 100 * result.device_compute_share());
    text += '\n';
  }
  const auto rate = [&](Direction direction) {
    return result.share(result.host_bytes(direction)) * result.device().timing().clock_mhz / 1000;
  };
  return text +
         fmt::format("host memory: {:.1f}% of peak, reading {:.1f} GB/s and writing {:.1f}\n",
                     100 * result.host_share(), rate(Direction::mm2s), rate(Direction::s2mm));
}

std::string predicted_time(const DesignResult& result) {
  const auto [least, most] = std::ranges::minmax(result.cycles);
  std::string text = range(std::to_string(least), std::to_string(most), " to ") + " cycles";
  if (result.cycles.size() != 1)
    text += fmt::format(" for each of {} dispatches", result.cycles.size());
  text += ", predicted";
  if (result.stopped) return text;
  const auto time = [&](std::uint64_t cycles) {
    return fmt::format("{:.0f}", result.device().timing().microseconds(cycles));
  };
  return fmt::format("{}; {} us from submit to wait", text, range(time(least), time(most), " to "));
}

}  // namespace

std::string summary(const DesignResult& result) {
  std::string text =
      fmt::format("the design on {}: {}\n", name(result.target), predicted_time(result));
  text += cores_table(result) + channels_table(result) + fifos_table(result);
  if (!result.stopped)
    text += busiest_core(result) + fullest_memories(result) + shares_of_peak(result);
  text += bottleneck_text(result) + to_text(result.clamps);
  return text + tally(result.findings, result.stopped);
}

}  // namespace tilesim::report
