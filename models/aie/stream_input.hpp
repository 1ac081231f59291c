#pragma once

#include <algorithm>
#include <deque>
#include <span>
#include <utility>

#include "models/aie/host_load.hpp"
#include "models/aie/waiting.hpp"

namespace tilesim::models::aie {

/// Words on their way, evenly spread over a stretch of cycles.
struct Flight {
  std::uint32_t words;
  std::uint64_t begin, end;
  bool ends_packet;
  StepId sent_by = 0;

  [[nodiscard]] Flight later_by(unsigned cycles) const {
    return {words, begin + cycles, end + cycles, ends_packet, sent_by};
  }

  /// Splits off the first of them.
  Flight take(std::uint32_t count) {
    const std::uint64_t middle = count == words ? end : begin + (end - begin) * count / words;
    words -= count;
    return {count, std::exchange(begin, middle), middle, ends_packet && words == 0, sent_by};
  }
};

/// Where a receiver puts its words.
class WordSink {
 public:
  /// Returns how many cycles the memory needs for them, if it says.
  virtual std::uint64_t put(std::span<const std::uint32_t> words) = 0;

 protected:
  ~WordSink() = default;
};

struct OneWord final : WordSink {
  std::uint32_t word = 0;

  std::uint64_t put(std::span<const std::uint32_t> words) override { return word = words[0], 0; }
};

/// The receiving end of a stream. It holds the words of all the FIFOs on the way to it. While a
/// receiver waits here, senders put words straight into its sink and work out when it will be done.
class StreamInput {
 public:
  HostLoad host_load;  ///< Of a word that a shim tile writes. Senders keep to its pace.

  /// A rate of 0 stands for a receiver that takes no time.
  StreamInput(Sleeper& sleeper, Activity& activity, unsigned words_per_cycle)
      : sleeper_(sleeper), activity_(activity), rate_(words_per_cycle) {}

  /// Waits for `count` words, or perhaps only for a packet's last. It takes none before the cycle
  /// `ready`.
  Sleeper::Sleep receive(WordSink& sink, std::uint32_t count, bool stops_at_last = false,
                         std::uint64_t ready = 0);
  /// Blocks the caller's thread.
  std::uint32_t receive_word();
  /// Whether the latest word that it took ended a packet.
  [[nodiscard]] bool has_met_last() const { return has_met_last_; }
  /// The receiver has been reset, and waits no more.
  void cancel() {
    wanted_ = 0;
    is_draining_ = false;
  }
  void clear();

  [[nodiscard]] std::size_t held() const { return fifo_.size(); }

  // For senders.
  [[nodiscard]] std::uint32_t wanted() const { return wanted_; }
  [[nodiscard]] std::uint32_t room(std::uint32_t fifo_words) const {
    if (is_draining_) return 0;
    return wanted_ + fifo_words - std::min<std::size_t>(held(), fifo_words);
  }
  /// The step after which its receiver last asked for words.
  [[nodiscard]] StepId asked_after() const { return asked_after_; }
  WaitList& room_made() { return room_made_; }
  void expect(const Activity::UnderWay& words) { activity_.under_way = words; }
  void deliver(std::span<const std::uint32_t> words, Flight flight, Causality& sender);

 private:
  void absorb(std::span<const std::uint32_t> words, const Flight& flight);

  Sleeper& sleeper_;
  Activity& activity_;
  unsigned rate_;
  std::vector<std::uint32_t> fifo_;
  std::deque<Flight> flights_;  // Of the words in the FIFO.
  VectorClock clock_;

  WordSink* sink_ = nullptr;
  std::uint32_t wanted_ = 0;
  bool stops_at_last_ = false, has_met_last_ = false;
  bool is_draining_ = false;  // A platform's memory may wait meanwhile, and no word must overtake.
  std::uint64_t busy_until_ = 0;  // With the words that it has been given so far.
  StepId asked_after_ = 0;
  WaitList room_made_;
};

}  // namespace tilesim::models::aie
