#include "sim/aie/schedule/allocate.hpp"

#include <span>

#include "sim/aie/schedule/assign.hpp"
#include "sim/aie/schedule/order.hpp"
#include "sim/aie/schedule/spill.hpp"

namespace tilesim::schedule {
namespace {

// A register may be written again only after its readers and its last writer.
void add_reuse_edges(const MachineBlock& block, const Homes& homes, File file,
                     aie::Architecture target, Edges& edges) {
  struct Part {
    std::optional<unsigned> first_writer, last_writer;
    std::vector<std::pair<unsigned, std::uint8_t>> readers;  // Of its latest value.
  };
  std::vector<Part> parts(capacity(file, target));
  const auto parts_for = [&](unsigned value) {
    return std::span(parts).subspan(homes[value].value_or(0),
                                    homes[value] ? parts_of(block.values[value], file, target) : 0);
  };
  const auto overwrite = [&](const Part& part, unsigned writer, unsigned distance) {
    for (const auto [reader, stage] : part.readers) {
      if (reader != writer) edges.push_back(overwrite_edge(block, reader, stage, writer, distance));
    }
    if (!part.last_writer || part.last_writer == writer) return;
    const int later_by =
        block.code[*part.last_writer].issue.latency - block.code[writer].issue.latency;
    edges.push_back({*part.last_writer, writer, later_by + 1, distance, Edge::Kind::rewrite});
  };
  for (const auto [index, instruction] : llvm::enumerate(block.code)) {
    for (const Input& input : instruction.inputs) {
      for (Part& part : parts_for(input.value)) part.readers.emplace_back(index, input.stage);
    }
    if (!instruction.output) continue;
    for (Part& part : parts_for(*instruction.output)) {
      overwrite(part, index, 0);
      part = {part.first_writer.value_or(index), index, {}};
    }
  }
  for (const Part& part : parts) {
    if (block.is_loop && part.first_writer) overwrite(part, *part.first_writer, 1);
  }
}

}  // namespace

AllocatedBlock allocate(MachineBlock block, aie::Architecture target, Aliasing& aliasing) {
  Edges edges = find_dependences(block, aliasing);
  add_variable_edges(block, edges);
  order_for_allocation(block, std::move(edges), target);
  const unsigned spill_bytes = spill(block, target);
  const std::vector<LiveRange> ranges = live_ranges(block);
  Edges reuses;
  for (const File file : {File::scalar, File::pointer, File::index, File::vector, File::accumulator,
                          File::load_fifo, File::store_fifo})
    add_reuse_edges(block, assign_registers(block, ranges, file), file, target, reuses);
  return {std::move(block), std::move(reuses), spill_bytes};
}

}  // namespace tilesim::schedule
