#pragma once

#include <span>
#include <vector>

#include "models/aie/dependence_graph.hpp"
#include "models/aie/host_load.hpp"
#include "models/aie/sleeper.hpp"

namespace tilesim::models::aie {

/// Words that go at a steady rate, until others take more or less of the way to host memory.
struct Move {
  Sleeper& sender;
  HostLoad load = {};  ///< Of each word.
  /// In words a cycle: if it had the host to itself, and if it shared only its requester.
  double full_rate = 0, rate = 0;
  std::size_t lane = 0;
  double end = 0;  ///< In the time of its lane, or in cycles if it stays in the array.
};

/// Shares the way to host memory among the moves that use it. Their time is computed, so each costs
/// one event, however long it is and whoever joins in meanwhile.
class HostBandwidth {
 public:
  /// The cycles for which a dispatch's moves have kept each part busy.
  struct Totals {
    HostLoad::Parts shared{};
    std::array<double, HostLoad::requesters> requests{};
  } total;

  /// Wakes its sender when the move is done, who must then drop it.
  void carry(Move& move, std::uint32_t words);
  void drop(Move& move);
  /// Of one that is being carried.
  [[nodiscard]] double words_left(const Move& move) const;

 private:
  /// The moves that use the same parts, and so are always slowed alike. Its own time runs at their
  /// speed, so a change of that speed leaves their ends as they are.
  struct Lane {
    unsigned parts;  // A bit for each.
    double time = 0, speed = 1;
    HostLoad::Parts wanted{};       // By its moves at their own rates.
    std::vector<Move*> moves = {};  // The last is the first to end.
  };

  void catch_up();
  void enter_lane(Move& move, double words, double rate);
  void leave_lane(const Move& move);
  void share(std::span<Move* const> siblings);
  void schedule();
  void set_speeds();

  std::vector<Lane> lanes_;
  std::array<std::vector<Move*>, HostLoad::requesters> by_requester_;
  std::uint64_t since_ = 0;  // The cycle that the lanes' times stand for.
  Move* next_ = nullptr;     // To be done. Only its sender is due to wake.
  std::uint64_t next_end_ = 0;
};

/// The pace of a DMA channel that sends. Each `load` is that of one word.
class Bandwidth {
 public:
  Bandwidth(unsigned words_per_cycle, HostBandwidth& host, Sleeper& sender)
      : word_cycles_(1.0 / words_per_cycle), host_(host), move_{sender} {}

  /// Waits for as long as the words take.
  Sleeper::Sleep begin_move(std::uint32_t words, const HostLoad& load);
  /// Once that is over, or the sender has been reset.
  void end_move();
  /// How long they would take if no other channel used the host.
  [[nodiscard]] std::uint64_t cycles_alone(std::uint32_t words, const HostLoad& load) const;
  /// Of the present move.
  [[nodiscard]] double words_left() const;
  /// What set the pace of the last one.
  [[nodiscard]] Work limit() const { return limit_; }

 private:
  double word_cycles_;
  HostBandwidth& host_;
  Move move_;
  std::optional<std::uint64_t> late_after_;  // The cycle, while the host carries the move.
  Work limit_ = Work::stream;
};

}  // namespace tilesim::models::aie
