#include "sim/aie/design/lower/sequence/instruction_stream.hpp"

#include <algorithm>
#include <ranges>

namespace tilesim::design {

using namespace models::aie;

void InstructionStream::write(std::uint32_t address, std::uint32_t value, std::uint32_t mask) {
  add({Command::Kind::write, address, value, mask});
  const Register target = register_at(address);
  if (target.kind != Register::Kind::queue) return;
  const TileId tile = tile_at(address);
  Queue& queue = queues_[numbered_channel(tile, target.index)];
  ++queue.pushed;
  if (Task::from_word(value & mask, tile.kind()).issues_token) queue.tokens.push_back(queue.pushed);
}

void InstructionStream::join_from(std::size_t first) {
  for (Command& command : sequence.commands | std::views::drop(first + 1))
    command.kind = Command::Kind::block_word;
}

void InstructionStream::start(const Port& port, unsigned descriptor, std::int64_t passes,
                              bool issues_token) {
  const Queue& queue = queues_[port];
  while (passes != 0) {
    const unsigned now = std::min<std::int64_t>(passes, Task::max_repeats + 1);
    passes -= now;
    if (queue.pushed - queue.finished >= task_queue_depth) {
      sequence.queue_polls.insert(sequence.commands.size());
      add({Command::Kind::poll, channel_status_address(port), 0,
           task_queue_depth << queue_size_shift});
    }
    const Task task{descriptor, now - 1, issues_token && passes == 0};
    // Says where the token is to go.
    if (task.issues_token) write(channel_control_address(port), 0, controller_id_mask);
    write(queue_address(port), task.word());
  }
}

void InstructionStream::take_token(const Port& port) {
  add({Command::Kind::take_token, queue_address(port)});
  Queue& queue = queues_[port];
  if (queue.tokens.empty()) return;
  queue.finished = queue.tokens.front();
  queue.tokens.pop_front();
}

}  // namespace tilesim::design
