#pragma once

#include <deque>

#include "models/aie/descriptor.hpp"
#include "models/aie/registers.hpp"
#include "models/aie/stream.hpp"

namespace tilesim::models::aie {

class ArrayTile;

/// Runs the tasks of its queue in turn, moving words between memory and a stream.
class DmaChannel : public sc_core::sc_module {
 public:
  const Port port;
  Activity activity;
  StreamInput input;    ///< Of an S2MM channel.
  StreamOutput output;  ///< Of an MM2S channel.
  std::uint32_t pad_word = 0;

  DmaChannel(const sc_core::sc_module_name& name, ArrayTile& tile, Port port, const Timing& timing);

  // These block the caller's thread: while the queue is full, and until a token has been issued.
  void push(Task task);
  void take_token();

  [[nodiscard]] bool is_full() const { return queue_.size() >= task_queue_depth; }
  /// Whether a task has yet to read this descriptor for the last time. An endless ring can only
  /// ever be changed as it runs, so it counts only until it starts.
  [[nodiscard]] bool will_read(unsigned descriptor) const;

 private:
  void serve();
  void start_task();
  void run_chain(unsigned first, bool starts_task);
  void send(const Descriptor& descriptor, std::uint64_t start);
  void receive(const Descriptor& descriptor, std::uint64_t start);
  void move(const Descriptor& descriptor, std::uint64_t start, std::uint32_t first,
            std::span<std::uint32_t> words);
  void pace(std::size_t words);

  ArrayTile& tile_;
  const Timing& timing_;
  std::deque<Task> queue_;
  std::optional<Task> running_;       // While it has a pass still to begin.
  std::optional<unsigned> upcoming_;  // The descriptor after the one that is running.
  bool has_started_ = false;
  std::uint64_t tokens_ = 0;
  VectorClock queue_clock_, token_clock_;
  sc_core::sc_time memory_delay_;
  sc_core::sc_event changed_;
};

}  // namespace tilesim::models::aie
