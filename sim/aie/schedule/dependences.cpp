#include "sim/aie/schedule/dependences.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>

#include "sim/aie/fitted.hpp"
#include "sim/aie/schedule/issue_classes.hpp"

namespace tilesim::schedule {
namespace {

// Accesses further apart than this are in order anyway, and asking about them all is quadratic.
constexpr unsigned access_window = 64;

// The move slot's bypass reaches neither a widening nor a move of a register's high half. The
// multiplier's is for its accumulator alone.
bool has_bypass(const MachineBlock& block, const MachineInstruction& reader, std::uint8_t stage) {
  if (reader.issue.slots != aie::slot::mv) return reader.issue.bypass && stage > 1;
  const bool moves_high_half = reader.has(Kind::move) && !reader.issue.bypass &&
                               reader.inputs.size() == 1 &&
                               block.values[*reader.output].file == File::vector;
  return !moves_high_half && !reader.has(aie::Trait::to_acc);
}

int data_latency(const MachineBlock& block, unsigned from, unsigned to, std::uint8_t stage) {
  const aie::Issue& writer = block.code[from].issue;
  const MachineInstruction& reader = block.code[to];
  if (reader.kind == Kind::call) return writer.latency - 1 - issue::delay_slots;
  const bool bypassed =
      writer.bypass && writer.slots == reader.issue.slots && has_bypass(block, reader, stage);
  return writer.latency - stage + 1 - (bypassed ? 1 : 0);
}

// Calls `visit(writer, reader, stage, distance)` for each value that is read.
template <class Visit>
void for_each_flow(const MachineBlock& block, const Visit& visit) {
  const std::vector<int> producers = block.producers();
  for (unsigned reader = 0; reader < block.code.size(); ++reader) {
    for (const auto [value, stage, continues] : block.code[reader].inputs) {
      if (producers[value] >= 0) visit(producers[value], reader, stage, 0);
      for (const unsigned source : block.values[value].carried_from) {
        if (producers[source] >= 0) visit(producers[source], reader, stage, 1);
      }
    }
  }
}

void add_memory_edges(const MachineBlock& block, Aliasing& aliasing, Edges& edges) {
  std::vector<unsigned> accesses;
  for (unsigned index = 0; index < block.code.size(); ++index) {
    if (block.code[index].uses_memory()) accesses.push_back(index);
  }
  for (unsigned at = 0; at < accesses.size(); ++at) {
    const MachineInstruction& first = block.code[accesses[at]];
    const unsigned reach = block.is_loop ? accesses.size() : accesses.size() - at - 1;
    for (unsigned ahead = 1; ahead <= std::min(reach, access_window); ++ahead) {
      const unsigned to = accesses[(at + ahead) % accesses.size()];
      const MachineInstruction& second = block.code[to];
      // Peano knows nothing of where a gather reads, and keeps it in order with every access.
      const bool gathers = first.has(aie::Effect::gathers) || second.has(aie::Effect::gathers);
      const bool writes = first.writes_memory() || second.writes_memory();
      if (!writes && !gathers) continue;
      const int latency = first.memory_stage - second.memory_stage + 1;
      const bool is_one_trip = first.loop_stage == second.loop_stage;
      if (to > accesses[at] && first.origin != second.origin &&
          (is_one_trip ? aliasing.may_alias(*first.origin, *second.origin)
                       : writes && aliasing.may_alias_later(*first.origin, *second.origin))) {
        edges.push_back({accesses[at], to, latency, 0, Edge::Kind::memory});
      } else if (block.is_loop && (writes || !assumed::next_trip_passes_gathers) &&
                 aliasing.may_alias_later(*first.origin, *second.origin)) {
        edges.push_back({accesses[at], to, latency, 1, Edge::Kind::memory});
      }
    }
  }
}

// Each access steps the pointer for the next.
void add_cursor_edges(const MachineBlock& block, Edges& edges) {
  std::map<std::pair<const llvm::Value*, bool>, std::vector<unsigned>> walks;
  std::vector<const std::vector<unsigned>*> in_order;
  for (const auto [index, instruction] : llvm::enumerate(block.code)) {
    if (instruction.cursor == nullptr) continue;
    std::vector<unsigned>& walk = walks[{instruction.cursor, instruction.writes_memory()}];
    if (walk.empty()) in_order.push_back(&walk);
    if (!walk.empty()) {
      // The pieces of one access share a step.
      const bool steps = block.code[walk.back()].origin != instruction.origin;
      edges.push_back({walk.back(), static_cast<unsigned>(index), steps, 0, Edge::Kind::step});
    }
    walk.push_back(index);
  }
  for (const std::vector<unsigned>* walk : in_order)
    edges.push_back({walk->back(), walk->front(), 1, 1, Edge::Kind::step});
}

// Keeps each instruction that `is_held` on its side of each that `is_barrier`.
template <class IsBarrier, class IsHeld>
void add_barriers(const MachineBlock& block, const IsBarrier& is_barrier, const IsHeld& is_held,
                  Edges& edges) {
  std::optional<unsigned> barrier;
  std::vector<unsigned> since_barrier;
  const auto order = [&](unsigned from, unsigned to) {
    // What comes before a jump may fill its delay slots, and what comes after waits for them.
    const MachineInstruction& first = block.code[from];
    const int latency = first.has_delay_slots()            ? 1 + issue::delay_slots
                        : block.code[to].has_delay_slots() ? -issue::delay_slots
                                                           : 1;
    edges.push_back({from, to, latency, 0, Edge::Kind::order});
  };
  for (unsigned index = 0; index < block.code.size(); ++index) {
    const MachineInstruction& instruction = block.code[index];
    if (!is_barrier(instruction) && !is_held(instruction)) continue;
    if (barrier) order(*barrier, index);
    if (is_barrier(instruction)) {
      for (const unsigned earlier : since_barrier) order(earlier, index);
      since_barrier.clear();
      barrier = index;
    } else {
      since_barrier.push_back(index);
    }
  }
}

}  // namespace

Edges find_dependences(const MachineBlock& block, Aliasing& aliasing) {
  Edges edges;
  for_each_flow(
      block, [&](unsigned writer, unsigned reader, std::uint8_t stage, unsigned distance) {
        edges.push_back({writer, reader, data_latency(block, writer, reader, stage), distance});
      });
  add_memory_edges(block, aliasing, edges);
  add_cursor_edges(block, edges);

  using Instruction = const MachineInstruction&;
  add_barriers(
      block, [](Instruction it) { return it.kind == Kind::sets_modes; },
      [](Instruction it) {
        // Modes also reach an access that is fused with a conversion, whose row it then has.
        return it.kind == Kind::reads_modes ||
               (it.uses_memory() &&
                (it.has(aie::Effect::pure) || it.has(aie::Effect::reads_modes)));
      },
      edges);
  add_barriers(
      block, [](Instruction it) { return it.kind == Kind::event; },
      [](Instruction it) { return it.uses_memory() || it.kind == Kind::sets_modes; }, edges);
  add_barriers(
      block, [](Instruction it) { return it.is_fence(); }, [](Instruction) { return true; }, edges);
  return edges;
}

Edge overwrite_edge(const MachineBlock& block, unsigned reader, std::uint8_t stage, unsigned writer,
                    unsigned distance) {
  // The reader must miss the new value, however soon a bypass would bring it.
  return {reader, writer, std::min(1 - data_latency(block, writer, reader, stage), stage - 1),
          distance, Edge::Kind::register_reuse};
}

}  // namespace tilesim::schedule
