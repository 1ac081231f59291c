#pragma once

#include <deque>
#include <span>

#include "models/aie/topology.hpp"
#include "models/aie/waiting.hpp"

// A route is one FIFO at its far end, as deep as those of all the switches on the way.
namespace tilesim::models::aie {

/// Words move this many at a time, which is the grain of a stream's timing.
inline constexpr unsigned burst_words = 8;

std::uint32_t packet_header(unsigned id, unsigned type, TileId source);

class StreamInput {
 public:
  /// Waits for at least one word, and returns how many it took.
  std::size_t receive(std::span<std::uint32_t> words, Activity& activity);

 private:
  friend class StreamOutput;

  struct Burst {
    std::array<std::uint32_t, burst_words> words;
    unsigned next, end;
    std::uint64_t arrival;
  };

  std::deque<Burst> bursts_;
  std::size_t held_ = 0, capacity_ = 0;  // In words.
  bool is_in_packet_ = false;            // Packets from several sources take turns, each one whole.
  VectorClock clock_;
  sc_core::sc_event filled_, drained_;
};

class StreamOutput {
 public:
  void connect(StreamInput& input, const Route& route, const Timing& timing);

  /// Waits until every receiver has room for the burst, of at most `burst_words`. On packet routes,
  /// the word that follows a last one is the header that picks the receivers.
  void send(std::span<const std::uint32_t> burst, bool is_last, Activity& activity);

 private:
  struct Branch {
    StreamInput* input;
    Route route;
    unsigned latency;
  };

  void open(std::uint32_t header, Activity& activity);

  std::vector<Branch> branches_;
  std::vector<Branch> open_;
  sc_core::sc_event never_;
};

}  // namespace tilesim::models::aie
