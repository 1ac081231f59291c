// Resets of a core, of a channel, of a FIFO and of the whole array.
#include <fmt/format.h>

#include "sim/aie/design/lower/sequence/step.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;

void pulse(const Step& step, std::uint32_t address, std::uint32_t bit) {
  step.write(address, bit, bit);
  step.write(address, 0, bit);
}

void reset_core(const Step& step) {
  const TileId tile = step.tile(step.operands()[0]);
  if (tile.kind() != TileKind::compute)
    exceed(step.op.place, "tile " + to_string(tile) + " has no core");
  pulse(step, address_in(tile, core_control_offset), core_reset_bit);
}

void reset_channel(const Step& step, const Port& port) {
  if (port.tile.kind() == TileKind::shim)
    exceed(step.op.place, "the channels of a shim tile have no reset");
  pulse(step, channel_control_address(port), channel_reset_bit);
  step.stream().forget_queue(port);
}

void reset_named_channel(const Step& step) { reset_channel(step, step.channel(step.operands())); }

// Leaves a FIFO's channels and locks as loading its design did.
void rearm_fifo(const Step& step) {
  const Design& design = step.design;
  const Term& name = step.operands().first(Term::Kind::symbol);
  const auto fifo = design.fifo_parts.find(name.text);
  if (fifo == design.fifo_parts.end())
    reject(name.place, fmt::format("no object FIFO is called '{}'", name.text));
  const auto& [channels, locks] = fifo->second;
  if (channels.empty() && locks.empty())
    reject(name.place, fmt::format("'{}' has no channel or lock to reset", name.text));
  for (const Port& port : channels) reset_channel(step, port);
  for (const std::size_t index : locks)
    step.write(lock_address(design.locks[index].id()), design.locks[index].initial);
  const auto& started = step.lowering.configurations.at(&design).tasks;
  for (const Port& port : channels) {
    const auto task = started.lower_bound(port);
    if (task != started.upper_bound(port)) step.write(queue_address(port), task->second.word());
  }
}

constexpr Rule rules[] = {
    {"aiex.core_reset", reset_core},
    {"aiex.dma_channel_reset", reset_named_channel},
    {"aiex.dma_channel_reset_for", rearm_fifo},
    {"aiex.npu.load_pdi", load_device},
};

}  // namespace

std::span<const Rule> reset_rules() { return rules; }

bool is_expanded(const Op& load) { return load.number("expand_mode", 2).value_or(0) != 0; }

void load_device(const Step& step) {
  Lowering& lowering = step.lowering;
  const Design& design = lowering.module.design_named(*loaded_device(step.op));
  Sequence& sequence = lowering.stream.sequence;
  if (!is_expanded(step.op) && lowering.image == &design) {
    if (!sequence.commands.empty())
      sequence.notes[&step.op] =
          "the firmware skips this load, since it loaded the same device last";
    return;
  }
  lowering.image = is_expanded(step.op) ? nullptr : &design;

  const Configuration& configuration = lowering.configurations.at(&design);
  sequence.loads[sequence.commands.size()] = &design;
  lowering.stream.add({Command::Kind::reset});
  for (const Command& command : configuration.commands) lowering.stream.add(command);
  lowering.stream.forget_queues();
  lowering.tasks.clear(configuration.descriptors);
}

}  // namespace tilesim::design
