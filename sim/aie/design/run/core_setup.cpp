#include "sim/aie/design/run/core_setup.hpp"

#include <utility>

#include "models/aie/registers.hpp"
#include "sim/aie/design_traps.hpp"

namespace tilesim::design {
namespace {

using jit::Extent;
using jit::Guard;

// A design's buffers and locks, by the addresses and the numbers that one core has for them.
class CoreView {
 public:
  CoreView(const Design& design, const CoreFunction& function)
      : design_(design), function_(function) {}

  [[nodiscard]] Extent extent_of(std::size_t buffer) const;
  [[nodiscard]] std::vector<Guard> guards() const;
  [[nodiscard]] std::vector<Extent> watched_buffers(const std::vector<bool>& watched) const;

 private:
  [[nodiscard]] std::optional<unsigned> lock_number(std::size_t lock) const;

  const Design& design_;
  const CoreFunction& function_;
};

Extent CoreView::extent_of(std::size_t buffer) const {
  const TileBuffer& placed = design_.buffers[buffer];
  return {jit::neighbourhood.begin + *side_of(function_.tile, placed.tile) * jit::data_memory.size +
              *placed.address,
          static_cast<std::uint32_t>(placed.type.bytes())};
}

std::optional<unsigned> CoreView::lock_number(std::size_t lock) const {
  const NamedLock& named = design_.locks[lock];
  const auto side = side_of(function_.tile, named.tile);
  return side ? std::optional(*side * named.tile.traits().locks + *named.index) : std::nullopt;
}

std::vector<Guard> CoreView::guards() const {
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

std::vector<Extent> CoreView::watched_buffers(const std::vector<bool>& watched) const {
  std::vector<Extent> extents;
  for (const std::size_t buffer : function_.buffers) {
    if (watched[buffer]) extents.push_back(extent_of(buffer));
  }
  return extents;
}

}  // namespace

CoreSetup setup_of(const Design& design, const CoreFunction& function,
                   const std::vector<bool>& watched) {
  const CoreView view(design, function);
  const CoreBody& body = design.cores.at(function.tile);
  CoreSetup setup{.place = body.op->place.location(),
                  .stack_bytes = body.stack_bytes,
                  .regions = {{"the stack", {jit::data_memory.begin, body.stack_bytes}}},
                  .guards = view.guards(),
                  .watched = view.watched_buffers(watched)};
  for (const std::size_t buffer : function.buffers) {
    setup.regions.push_back({"'" + design.buffers[buffer].name + "'", view.extent_of(buffer)});
    setup.arguments.push_back(jit::pointer_to(view.extent_of(buffer)).bits);
  }
  return setup;
}

CoreSetup setup_of_machine_code(const Design& design, const CoreFunction& function,
                                const Sequence& sequence) {
  using models::aie::Register;
  const CoreBody& body = design.cores.at(function.tile);
  CoreSetup setup{body.op->place.location(), body.stack_bytes};
  const auto reconfigures = [&](const Command& command) {
    const Register::Kind kind = models::aie::register_at(command.address).kind;
    return models::aie::tile_at(command.address) == function.tile &&
           (kind == Register::Kind::queue || kind == Register::Kind::descriptor ||
            kind == Register::Kind::program_memory);
  };
  if (std::ranges::any_of(sequence.commands, reconfigures)) return setup;
  setup.guards = CoreView(design, function).guards();
  for (Guard& guard : setup.guards) {
    guard.trap = &trap::unacquired_buffer;
    guard.is_output = false;
  }
  return setup;
}

}  // namespace tilesim::design
