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

const Task& first_task(const Step& step, const Port& port) {
  const auto [first, end] = step.lowering.configurations.at(&step.design).tasks.equal_range(port);
  if (first == end) {
    reject(step.op.place,
           fmt::format("the design starts no descriptor on {}, so the FIFO's binding needs "
                       "'head_bd_ids' and 'repeat_counts'",
                       to_string(port)));
  }
  return first->second;
}

// Leaves a FIFO's channels and locks as loading its design did, or as its binding states.
void rearm_fifo(const Step& step) {
  const Design& design = step.design;
  const Term& name = step.operands().first(Term::Kind::symbol);
  const auto fifo = design.fifo_parts.find(name.text);
  if (fifo == design.fifo_parts.end())
    reject(name.place, fmt::format("no object FIFO is called '{}'", name.text));
  const auto& [channels, locks, queue_words, lock_values] = fifo->second;
  if (channels.empty() && locks.empty())
    reject(name.place, fmt::format("'{}' has no channel or lock to reset", name.text));
  for (const Port& port : channels) reset_channel(step, port);
  for (std::size_t at = 0; at < locks.size(); ++at) {
    const NamedLock& lock = design.locks[locks[at]];
    step.write(lock_address(lock.id()), lock_values.empty() ? lock.initial : lock_values[at]);
  }
  for (std::size_t at = 0; at < channels.size(); ++at) {
    step.write(queue_address(channels[at]),
               queue_words.empty() ? first_task(step, channels[at]).word() : queue_words[at]);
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
