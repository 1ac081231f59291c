#include "sim/aie/design/run/core_program.hpp"

#include <cstring>
#include <utility>

#include "sim/aie/design_traps.hpp"

namespace tilesim::design {

using jit::Extent;
using jit::Guard;

Extent CoreProgram::extent_of(std::size_t buffer) const {
  const TileBuffer& placed = design_.buffers[buffer];
  return {jit::neighbourhood.begin + *side_of(function_.tile, placed.tile) * jit::data_memory.size +
              *placed.address,
          static_cast<std::uint32_t>(placed.type.bytes())};
}

std::optional<unsigned> CoreProgram::lock_number(std::size_t lock) const {
  const NamedLock& named = design_.locks[lock];
  const auto side = side_of(function_.tile, named.tile);
  return side ? std::optional(*side * named.tile.traits().locks + *named.index) : std::nullopt;
}

std::vector<Guard> CoreProgram::guards() const {
  std::vector<Guard> guards;
  std::set<std::size_t> in_fifos;
  for (const auto& [name, end] : design_.cores.at(function_.tile).fifos) {
    // A core that feeds itself holds each object at one end or the other.
    const bool feeds_itself =
        design_.cores.at(function_.tile).fifos.contains({name.first, !name.second});
    in_fifos.insert(end.buffers.begin(), end.buffers.end());
    if (feeds_itself || !end.has_locks) continue;
    Guard& guard = guards.emplace_back(Guard{*lock_number(end.acquires),
                                             *lock_number(end.releases),
                                             {},
                                             true,
                                             &trap::unacquired_object});
    guard.count_per_buffer = end.repeats;
    guard.is_output = name.second && design_.buffers[end.buffers.front()].initial.empty();
    for (const std::size_t buffer : end.buffers) {
      guard.buffers.push_back(extent_of(buffer));
      if (end.sends_whole) guard.names_to_fill.push_back(design_.buffers[buffer].name);
    }
  }

  // Where one descriptor alone moves a buffer, its locks tell when the buffer is the core's.
  for (const std::size_t buffer : function_.buffers) {
    std::vector<const Transfer*> users;
    for (const Chain& chain : design_.chains) {
      for (const Transfer& transfer : chain.transfers) {
        if (std::cmp_equal(transfer.buffer.number, buffer)) users.push_back(&transfer);
      }
    }
    if (in_fifos.contains(buffer) || users.size() != 1 || !users[0]->acquire || !users[0]->release)
      continue;
    const auto opens = lock_number(users[0]->release->lock);
    const auto closes = lock_number(users[0]->acquire->lock);
    if (opens && closes)
      guards.push_back({*opens, *closes, {extent_of(buffer)}, false, &trap::unacquired_buffer});
  }
  return guards;
}

std::vector<Extent> CoreProgram::watched_buffers() const {
  std::vector<Extent> extents;
  for (const std::size_t buffer : function_.buffers) {
    if (watched_[buffer]) extents.push_back(extent_of(buffer));
  }
  return extents;
}

void CoreProgram::run(models::aie::CoreServices& core, models::aie::Ports& ports, bool is_fresh) {
  if (machine_) machine_->finish();
  arguments_.clear();
  const std::uint32_t stack_bytes = design_.cores.at(function_.tile).stack_bytes;
  std::vector<jit::Region> regions = code_.globals.regions;
  regions.push_back({"the stack", {jit::data_memory.begin, stack_bytes}});
  for (const std::size_t buffer : function_.buffers) {
    regions.push_back({"'" + design_.buffers[buffer].name + "'", extent_of(buffer)});
    arguments_.push_back(jit::pointer_to(extent_of(buffer)).bits);
  }
  machine_.emplace(core, code_, std::move(regions), jit::Limits{stack_bytes, UINT64_MAX}, output_,
                   log_);
  machine_->attach(link_.emplace(ports, machine_->memory(), guards(), log_));
  link_->watch(watched_buffers());

  const SourceLocation& start = code_.signatures[entry_].location;
  if (is_fresh) code_.globals.load(machine_->memory());
  for (const jit::EntryPoint initialiser : code_.code().initialisers)
    machine_->call(initialiser, {}, start);
  machine_->call(code_.code().entries[entry_], arguments_, start);
}

void CoreProgram::finish(DesignResult& result) {
  code_.note_findings({&entry_, 1}, "the core's code",
                      design_.cores.at(function_.tile).op->place.location(), log_);
  if (!machine_) return;
  machine_->finish();
  machine_->add_clamps(result.clamps);
  const std::vector<bool>& reached = machine_->lines_reached();
  for (std::size_t index = 0; index < code_.lines.size(); ++index)
    result.coverage.add(code_.lines[index], index < reached.size() && reached[index]);
}

void CoreProgram::add_lap(CoreWork& work) {
  work.program_bytes = std::max(work.program_bytes, code_.program_bytes({&entry_, 1}));
  if (!machine_) return;
  work.stack_bytes = std::max(work.stack_bytes, machine_->stack_peak());
  const auto [counts, intervals] = machine_->take_lap();
  work.intervals.insert(work.intervals.end(), intervals.begin(), intervals.end());
  work.intervals.resize(std::min(work.intervals.size(), jit::Stopwatch::max_intervals));
  work.profile = code_.profile_counters.profile(counts, work.profile);
  work.multiplies += code_.profile_counters.multiplies(counts);
}

SourceLocation CoreProgram::place() const {
  if (link_ && link_->latest_site() != nullptr) return link_->latest_site()->place;
  return design_.cores.at(function_.tile).op->place.location();
}

void CoreLoader::run(models::aie::CoreServices& core, models::aie::Ports& ports) {
  // Loading a program writes its globals too. This mark tells that from a mere reset.
  constexpr std::uint32_t has_run = 1U << 31;
  std::uint32_t word = 0;
  std::memcpy(&word, ports.program_memory().data(), sizeof word);
  const auto found = programs.find(word & ~has_run);
  if (found == programs.end())
    throw models::aie::Fault{Port{.tile = tile_, .is_core = true}, "was enabled with no program"};
  const std::uint32_t marked = word | has_run;
  std::memcpy(ports.program_memory().data(), &marked, sizeof marked);
  if (latest != nullptr) latest->add_lap(work_);
  latest = &found->second;
  found->second.run(core, ports, word != marked);
}

CoreWork CoreLoader::take_work() {
  if (latest != nullptr) latest->add_lap(work_);
  return std::exchange(work_, {});
}

}  // namespace tilesim::design
