#pragma once

#include "sim/ame/operators/probes.hpp"
#include "sim/report/coverage.hpp"

// Tests whether one entry point of any implementation conforms to the operator API.
namespace tilesim::operators {

struct ConformanceRequest {
  Operator op;
  RiscvConfig machine;  ///< Its memory map must be the library's.
  Shape timed_shape;    ///< Of the one call whose cycles are predicted.
  std::uint64_t seed = 0;
  bool stops_at_first_fault = false;
};

/// What one call did.
struct Observation {
  std::size_t probe;  ///< Its place in the order of calls.
  std::string call;   ///< In words.
  Status status;
  unsigned flags;
  Words c, required_c;
};

struct Conformance {
  /// One for each rule that was broken, which tells of the first call to break it. Then warnings.
  std::vector<Finding> findings;
  std::vector<Observation> observations;  ///< Of the calls that returned.
  std::uint64_t cycles = 0;
  Coverage coverage;
  std::string printed;
  bool stopped = false;  ///< A call never ended, so the rest were not made.
};

/// The functions that a library must keep, to be examined for any operator.
std::vector<std::string> api_symbols();

/// Throws BadRequest if the library lacks the operator, or the machine cannot run it.
Conformance examine(const RiscvLibrary& library, const ConformanceRequest& request);

}  // namespace tilesim::operators
