#pragma once

#include <deque>

#include "models/aie/dma_transfer.hpp"
#include "models/aie/state.hpp"

namespace tilesim::models::aie {

/// Runs the tasks of its queue in turn, moving words between memory and a stream.
class DmaChannel {
  Sleeper sleeper_;
  Bandwidth bandwidth_;

 public:
  const Port port;
  Activity activity;
  StreamInput input;    ///< Of an S2MM channel.
  StreamOutput output;  ///< Of an MM2S channel.
  std::uint32_t pad_word = 0;

  DmaChannel(ArrayTile& tile, Port port);

  [[nodiscard]] std::uint32_t control() const { return control_; }
  /// False if that asks for something which is not modelled.
  bool set_control(std::uint32_t word);
  [[nodiscard]] std::uint32_t status() const;
  /// A full queue loses the task.
  void push(Task task, Causality& by);
  [[nodiscard]] bool is_full() const { return queue_.size() >= task_queue_depth; }
  /// Blocks the caller's thread until a token has been issued, and returns that cycle.
  std::uint64_t take_token();
  /// Drops its tasks and tokens.
  void reset();
  /// Tells its tile's core which banks it has used since the last call.
  void note_banks();

  /// Whether a task has yet to read this descriptor for the last time, or could not have by the
  /// cycle `since`. An endless ring can only ever be changed as it runs, so it counts only until it
  /// starts.
  [[nodiscard]] bool will_read(unsigned descriptor, std::uint64_t since) const;
  [[nodiscard]] ChannelState state() const;

 private:
  struct QueuedTask : Task {
    StepId pushed_by;
  };
  struct Token {
    StepId issued_by;
    std::uint64_t cycle;
  };

  Routine serve();
  Routine start_task();
  Routine run_chain(unsigned first, bool starts_task);
  Routine run_out_of_order(bool starts_task);
  Routine run_descriptor(const Descriptor& descriptor, unsigned delay);
  Routine move_words(const Descriptor& descriptor, DmaTransfer& transfer, std::uint64_t ready);

  ArrayTile& tile_;
  const Timing& timing_;
  std::uint32_t control_ = 0;
  std::deque<QueuedTask> queue_;
  std::optional<QueuedTask> running_;
  unsigned passes_left_ = 0;          // That the running task has yet to begin.
  std::optional<unsigned> upcoming_;  // The descriptor after the one that is running.
  std::optional<DmaTransfer> transfer_;
  std::uint32_t transfer_offset_ = 0, transfer_words_ = 0, noted_words_ = 0;
  bool has_started_ = false, has_overflowed_ = false;
  std::uint64_t free_since_ = 0;         // When its last descriptor ended.
  std::vector<std::uint64_t> readable_;  // By descriptor: that cycle, as of its last read.
  std::deque<Token> tokens_;
  VectorClock queue_clock_, token_clock_;
  WaitList task_pushed_;
  Sleeper token_taker_;
};

}  // namespace tilesim::models::aie
