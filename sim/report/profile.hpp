#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <vector>

#include "sim/schedule/cause.hpp"
#include "sim/schedule/loop_report.hpp"

namespace tilesim {

struct NamedCause {
  Cause cause;
  std::string_view name;
};

inline constexpr std::array<NamedCause, 5> named_causes{{{Cause::issue, "issue"},
                                                         {Cause::latency, "latency"},
                                                         {Cause::spill, "spill"},
                                                         {Cause::runtime_call, "runtime_call"},
                                                         {Cause::bank, "bank"}}};

class CyclesByCause {
 public:
  std::uint64_t& operator[](Cause cause) { return cycles_[static_cast<std::size_t>(cause)]; }
  std::uint64_t operator[](Cause cause) const { return cycles_[static_cast<std::size_t>(cause)]; }
  [[nodiscard]] std::uint64_t total() const { return std::reduce(cycles_.begin(), cycles_.end()); }

 private:
  std::array<std::uint64_t, named_causes.size()> cycles_{};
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
