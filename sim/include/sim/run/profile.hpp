#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <vector>

#include "sim/run/loop_report.hpp"

namespace tilesim {

/// Why a cycle was spent.
enum class Cause {
  issue,         ///< A bundle with the kernel's own work in it.
  latency,       ///< An empty bundle: a wait for a result, a delay slot or a loop's setup.
  spill,         ///< A bundle that only moves registers to or from the stack.
  runtime_call,  ///< Inside a runtime routine.
  bank,          ///< A stall, because accesses of one bundle met in a bank.
};

inline constexpr std::pair<Cause, std::string_view> named_causes[] = {
    {Cause::issue, "issue"},
    {Cause::latency, "latency"},
    {Cause::spill, "spill"},
    {Cause::runtime_call, "runtime_call"},
    {Cause::bank, "bank"}};

class CyclesByCause {
 public:
  std::uint64_t& operator[](Cause cause) { return cycles_[static_cast<std::size_t>(cause)]; }
  std::uint64_t operator[](Cause cause) const { return cycles_[static_cast<std::size_t>(cause)]; }
  [[nodiscard]] std::uint64_t total() const { return std::reduce(cycles_.begin(), cycles_.end()); }

 private:
  std::array<std::uint64_t, std::size(named_causes)> cycles_{};
};

/// How many lanes the saturation mode clamped on one line, of those that went on to be used.
struct Clamps {
  SourceLocation place;  ///< With no column.
  std::uint64_t lanes = 0;
};

/// Where a run's predicted cycles went. Each of the three divisions adds up to the same total.
struct Profile {
  struct Loop {
    LoopReport schedule;
    CyclesByCause cycles;  ///< Less those of its inner loops and of the functions that it calls.
  };
  struct Line {
    SourceLocation place;  ///< With no column.
    CyclesByCause cycles;
  };

  CyclesByCause cycles;
  std::vector<Loop> loops;  ///< Those that took any cycles, hottest first.
  CyclesByCause outside_loops;
  std::vector<Line> lines;  ///< Likewise.
};

}  // namespace tilesim
