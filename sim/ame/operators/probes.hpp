#pragma once

#include <functional>

#include "sim/ame/operators/call.hpp"

// The calls that put an entry point to the test.
namespace tilesim::operators {

using Shape = std::array<std::uint64_t, 3>;  ///< m, n and k.

struct Platform {
  unsigned tile;
  unsigned unit_bits = 32;
  bool owned = true;
};

struct Probe {
  Trap rule;         ///< What a wrong status or word would break.
  std::string what;  ///< What is special about it, if anything.
  Product product;
  Platform platform;
  Placement placement = {};
  /// Turns the valid call into the one that is made.
  std::function<void(Call&)> adjust = {};
  Status status = Status::ok;
  bool starts_with_flags = false;  ///< Every sticky bit but some of amefflags is set beforehand.
};

/// A plain product of random values, whose integer sums cannot overflow.
Probe random_probe(const Operator& op, const Shape& shape, unsigned tile, std::uint64_t seed);

/// Calls that must compute: shapes, tails, placements and the edges of the arithmetic.
std::vector<Probe> computing_probes(const Operator& op, unsigned tile, std::uint64_t seed);

/// Calls that the checks must decide: each defect alone, and then with another.
std::vector<Probe> checking_probes(const Operator& op, unsigned tile, unsigned xlen);

}  // namespace tilesim::operators
