// How intrinsics reach the machine: one undefined function per row of the operation table, which
// tilesim binds by name. `op::srs<v32int16>(acc, shift, sign)` issues `srs` at that result type.
// Operands and results are vectors of up to 256 bytes, scalars or pointers, never structs.
#pragma once

#define TILESIM_INLINE inline __attribute__((always_inline))

namespace tilesim::op {
#define OPERATION(name, ...)                        \
  template <class Result = void, class... Operands> \
  Result name(Operands...) noexcept;
#include "operations/all.inc"
#undef OPERATION
}  // namespace tilesim::op

// Markers are calls that only inform tilesim. Neither they nor code that only they use cost cycles.
namespace tilesim::marker {

/// Stops the run with a finding unless `holds`.
void assertion(bool holds) noexcept;

/// Returns its argument. An emulated f32 vector operation passes its result through this once.
template <class Vector>
Vector emulated_f32(Vector result) noexcept;

/// Counts as event0() for 0 and event1() for 1, and takes the alu slot as they do.
void event(int number) noexcept;

}  // namespace tilesim::marker
