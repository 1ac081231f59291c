// Declares the function that computes each row of the operation table. It has the row's name, and
// takes the row's operands after the context and the result.
#pragma once

#include <cstdint>

#include "isa/aie/context.hpp"

namespace tilesim::aie::op {

using In = const Register&;
/// Bits of include/tilesim/float_controls.h.
using Controls = unsigned;

#define PARAMETERS(...) (Context&, Register & __VA_OPT__(, ) __VA_ARGS__)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define OPERATION(name, effect, flow, aie2, aie2p, traits, operands) void name PARAMETERS operands;
#include "isa/aie/include/tilesim/operations/all.inc"
#undef OPERATION
#undef PARAMETERS

}  // namespace tilesim::aie::op
