// Calls rows of the operation table, as the JIT does.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <ostream>
#include <vector>

#include "isa/aie/operation.hpp"

namespace tilesim::aie::floating {

inline constexpr Architecture architectures[] = {Architecture::aie2, Architecture::aie2p};

inline double value_of(std::uint32_t bfloat16) { return std::bit_cast<float>(bfloat16 << 16); }

struct Bench {
  explicit Bench(Architecture architecture) { context.architecture = architecture; }

  void choose(Rounding mode) { context.modes = {.rounding = mode, .rounding_chosen = true}; }

  template <class Lane, class... Arguments>
  std::vector<Lane> call(Opcode opcode, unsigned lanes, const Arguments&... arguments) {
    const Operation& row = row_of(opcode);
    if (!row.on(context.architecture) || row.semantics.operand_count != sizeof...(arguments))
      FAIL("no such form of ", row.name);
    context.notices.clear();
    Register result = as_register(std::vector<Lane>(lanes));
    row.semantics.compute(context, result, Operands{as_register(arguments)...});
    std::vector<Lane> out(lanes);
    for (unsigned lane = 0; lane < lanes; ++lane) out[lane] = result.get<Lane>(lane);
    return out;
  }

  /// By the last call.
  [[nodiscard]] bool raised(Notice::Kind kind) const {
    return std::ranges::count(context.notices, kind, &Notice::kind) > 0;
  }
  [[nodiscard]] bool silent() const { return context.notices.empty(); }

  Context context;

 private:
  template <class Lane>
  static Register as_register(const std::vector<Lane>& lanes) {
    Register made;
    made.size = lanes.size() * sizeof(Lane);
    made.lane_size = sizeof(Lane);
    for (unsigned lane = 0; lane < lanes.size(); ++lane) made.set(lane, lanes[lane]);
    return made;
  }
  template <class Scalar>
  static Register as_register(Scalar scalar) {
    return as_register(std::vector{scalar});
  }
};

}  // namespace tilesim::aie::floating
