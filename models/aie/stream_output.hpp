#pragma once

#include "models/aie/bandwidth.hpp"
#include "models/aie/interconnect.hpp"

namespace tilesim::models::aie {

/// A sender waits for room for this many words, and a transfer whose parts could be seen moves
/// this many at a time.
inline constexpr std::uint32_t burst_words = 8;

/// The first word of a packet.
struct PacketHeader {
  unsigned id = 0, type = 0;
  TileId source = {};
  unsigned out_of_order_id = 0;  ///< Its place in the word is assumed.

  [[nodiscard]] std::uint32_t word() const;
  static PacketHeader from_word(std::uint32_t word);
};

/// Where a sender gets its words.
class WordSource {
 public:
  /// Returns how many cycles the memory needs for them, if it says.
  virtual std::uint64_t get(std::span<std::uint32_t> words) = 0;
  /// Gives the next words where they lie, which saves a copy. Empty if it cannot.
  virtual std::span<const std::uint32_t> lend(std::uint32_t /*count*/) { return {}; }

 protected:
  ~WordSource() = default;
};

/// The sending end of a stream. Whatever its receivers are waiting for goes in one move, whose time
/// is computed. What only their FIFOs have room for goes in a short one.
class StreamOutput {
 public:
  HostLoad host_load;  ///< Of a word that a shim tile reads.

  /// With no `bandwidth`, sending takes no time beyond any wait for room.
  StreamOutput(Interconnect& interconnect, const Port& port, Sleeper& sleeper, Activity& activity,
               Bandwidth* bandwidth = nullptr)
      : interconnect_(interconnect),
        port_(port),
        sleeper_(sleeper),
        activity_(activity),
        bandwidth_(bandwidth) {}

  /// On packet routes, the word that follows a packet's last is the header that picks the path.
  Routine send(WordSource& source, std::uint32_t count, bool ends_packet);
  Routine send(std::span<const std::uint32_t> words, bool ends_packet);

  /// Delivers the part of a long move whose time has come, for whoever looks at memory now.
  void settle();
  /// All that it has sent before this cycle is known to its receivers.
  [[nodiscard]] std::uint64_t booked_until() const {
    return long_move_ ? long_move_->begin : present_cycle();
  }
  /// The sender has been reset, in the middle of a packet perhaps.
  void cancel();

  [[nodiscard]] const Port& port() const { return port_; }
  /// Where the switches would lead its words now. A channel that receives has none.
  [[nodiscard]] std::set<Path> paths() const {
    if (port_.direction == Direction::s2mm) return {};
    return interconnect_.switches.paths_from(port_);
  }
  /// The receivers that have no room for a burst.
  [[nodiscard]] std::vector<Port> full_receivers() const;

 private:
  struct Branch {
    Port port;
    StreamInput* input;
    unsigned latency, fifo_words;
    bool drops_header;
    StepId awaited = 0;  // The receiver's step that was awaited last.
  };
  struct Connection {
    std::vector<Branch> branches;
    std::vector<std::pair<Arbiter*, unsigned>> arbiters;  // With the slave that it comes from.
    bool is_packet_switched, is_broken;
    std::uint64_t* words_sent;  // Null if it is broken.
  };
  struct LongMove {
    WordSource* source;
    std::uint32_t words;
    std::uint64_t begin;
  };

  Connection& connection(std::optional<unsigned> packet_id);
  Routine await_connection(std::optional<unsigned> packet_id);
  Routine send_header(WordSource& source, bool ends_packet);
  void end_packet();
  Routine await_room(std::uint32_t least);
  std::uint32_t take_room();
  Routine move_short(WordSource& source, std::uint32_t count, bool ends_packet);
  Routine move_long(WordSource& source, std::uint32_t count, bool ends_packet, std::uint32_t& left);
  [[nodiscard]] std::uint32_t wanted_by_all() const;
  [[nodiscard]] HostLoad load() const;
  std::uint64_t deliver(WordSource& source, Flight flight, bool is_header = false);
  Trail& trail() { return activity_.causality.trail; }

  Interconnect& interconnect_;
  Port port_;
  Sleeper& sleeper_;
  Activity& activity_;
  Bandwidth* bandwidth_;
  std::map<std::optional<unsigned>, Connection> connections_;  // By packet id.
  std::uint64_t generation_ = 0;
  Connection* open_ = nullptr;  // From a packet's first word to its last.
  std::optional<LongMove> long_move_;
};

}  // namespace tilesim::models::aie
