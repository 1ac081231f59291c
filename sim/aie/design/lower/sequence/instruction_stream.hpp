#pragma once

#include <deque>

#include "sim/aie/design/lower/sequence.hpp"

namespace tilesim::design {

/// The commands of a dispatch as they are written, with what they prove of each task queue.
class InstructionStream {
 public:
  Sequence sequence;

  void add(const Command& command) { sequence.commands.push_back(command); }
  /// Gives the commands that have no source yet this one.
  void attribute_to(const Op& op) { sequence.sources.resize(sequence.commands.size(), &op); }

  /// A plain write, which may be a push on a queue.
  void write(std::uint32_t address, std::uint32_t value, std::uint32_t mask = UINT32_MAX);
  /// Makes one block of the writes from that command on.
  void join_from(std::size_t first);
  /// Starts a task as aiecc does. A count that the queue cannot hold takes several pushes, and a
  /// push that might find the queue full, and be lost, polls for room first.
  void start(const Port& port, unsigned descriptor, std::int64_t passes, bool issues_token);
  void take_token(const Port& port);
  /// Whether a task that was pushed is yet to have its token taken.
  [[nodiscard]] bool expects_token(const Port& port) { return !queues_[port].tokens.empty(); }

  void forget_queue(const Port& port) { queues_.erase(port); }
  void forget_queues() { queues_.clear(); }

 private:
  struct Queue {
    std::size_t pushed = 0, finished = 0;  // At least so many have finished.
    std::deque<std::size_t> tokens;        // How many have finished when each is issued.
  };

  std::map<Port, Queue> queues_;
};

}  // namespace tilesim::design
