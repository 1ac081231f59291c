#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "isa/ame/outcome.hpp"
#include "isa/riscv/hart.hpp"
#include "models/ame/data_cache.hpp"
#include "models/ame/statistics.hpp"

namespace tilesim::models::ame {

namespace ztt = tilesim::ame;

/// The time of a hart that issues one instruction a cycle, in order. It observes an interpreter.
class Pipeline {
 public:
  /// The rest of the platform. All times are cycles since the run began.
  class Ports {
   public:
    struct Offloaded {
      std::uint64_t accepted, finished;
    };

    /// Returns when the line has arrived.
    virtual std::uint64_t fill_line(std::uint64_t address, std::uint64_t now) = 0;
    virtual Offloaded offload(const ztt::Work& work, std::uint64_t now) = 0;
    virtual void synchronise(std::uint64_t now) = 0;

   protected:
    ~Ports() = default;
  };

  Pipeline(const Timing& timing, const riscv::Hart& hart, Ports& ports, Statistics& statistics);

  [[nodiscard]] std::uint64_t cycle() const { return cycle_; }
  void set_cycle(std::uint64_t now) { cycle_ = now; }
  void synchronise() { ports_.synchronise(cycle_); }

  template <riscv::Op op>
  [[nodiscard]] std::uint64_t begin(std::uint64_t now, const riscv::Instruction& in) const {
    constexpr riscv::Row row = riscv::row(op);
    constexpr bool first = row.has("s1"), second = row.has("s2"), third = row.has("s3");
    std::uint64_t ready = row.unit == riscv::Unit::divide ? divider_free_ : 0;
    if (first) ready = std::max(ready, ready_[in.rs1]);
    if (second) ready = std::max(ready, ready_[in.rs2]);
    if (third) ready = std::max(ready, ready_[in.rs3]);
    return std::max(now, ready);
  }

  std::uint64_t access(std::uint64_t now, std::uint64_t address, unsigned size, bool is_store) {
    if (now >= transfers_end_ && cache_.is_most_recent(address)) [[likely]] {
      return now;
    }
    return access_slowly(now, address, size, is_store);
  }

  template <riscv::Op op>
  std::uint64_t retire(std::uint64_t now, const riscv::Instruction& in) {
    constexpr riscv::Row row = riscv::row(op);
    constexpr bool writes = row.has("rd") || row.has("fd");
    if (writes) ready_[in.rd] = result_at(now, row.unit);
    if (row.unit == riscv::Unit::divide) divider_free_ = now + timing_.divide_latency;
    return now + 1;
  }

  std::uint64_t redirect(std::uint64_t now) {
    ++redirects_;
    return now + timing_.jump_penalty;
  }

  /// An instruction raised an exception. The host may have carried it out all the same.
  void trap(bool retired);

  /// Repeats a jump until that many cycles have passed. Returns how often it ran.
  std::uint64_t spin(std::uint64_t cycles);

  /// The instruction at issue is for the matrix unit.
  void offload(const ztt::Work& work);
  void wait_for_matrix_unit() { stall(stalls().matrix_result, matrix_end_); }
  void wait_for_transfers() { stall(stalls().memory_order, transfers_end_); }

  /// Ends the run, and completes the statistics. They must hold the number of instructions.
  void finish();

 private:
  /// A matrix load or store in flight, and the range that its segments span.
  struct Transfer {
    std::uint64_t low, high, finished;
    bool is_store;
  };

  /// A result with a latency of one never stalls anything, so it is marked as ready since cycle 0.
  /// That spares the host a chain of dependent stores and loads.
  [[nodiscard]] std::uint64_t result_at(std::uint64_t now, riscv::Unit unit) const {
    switch (unit) {
      case riscv::Unit::load:
      case riscv::Unit::atomic: return now + timing_.load_latency;
      case riscv::Unit::multiply: return now + timing_.multiply_latency;
      case riscv::Unit::divide: return now + timing_.divide_latency;
      case riscv::Unit::floating: return now + timing_.float_latency;
      default: return 0;
    }
  }

  HartStalls& stalls() { return statistics_.hart_stalls; }
  void stall(std::uint64_t& cause, std::uint64_t until);
  std::uint64_t access_slowly(std::uint64_t now, std::uint64_t address, unsigned size,
                              bool is_store);
  void track(const ztt::Work& work, std::uint64_t finished);

  std::uint64_t cycle_ = 0;
  std::uint64_t redirects_ = 0;
  std::uint64_t divider_free_ = 0, transfers_end_ = 0, matrix_end_ = 0;
  Timing::Hart timing_;
  DataCache cache_;
  std::array<std::uint64_t, riscv::register_count> ready_ = {};
  std::vector<Transfer> transfers_;
  const riscv::Hart& hart_;
  Ports& ports_;
  Statistics& statistics_;
};

}  // namespace tilesim::models::ame
