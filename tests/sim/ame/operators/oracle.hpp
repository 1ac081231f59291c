// The operators' answers, by means that share no code with the simulator.
#pragma once

#include "sim/operators/api.hpp"

namespace tilesim::test {

/// Integers by Eigen in 64 bits, and floats by exact arithmetic that is rounded once for each term.
operators::Answer oracle_answer(const operators::Family& family, const operators::Product& product);

}  // namespace tilesim::test
