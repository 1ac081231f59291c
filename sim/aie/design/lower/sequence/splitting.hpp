#pragma once

#include "sim/aie/design/lower/design.hpp"

// In a sequence, each pass of a descriptor walks the three inner dimensions, and the ones outside
// them move its start on from pass to pass. aiecc splits a pattern that one descriptor cannot hold.
namespace tilesim::design {

/// A task as the queue takes it. Running each slice in turn, `repeats` + 1 times, moves what
/// `passes` passes of the stated descriptor would.
struct Slices {
  std::vector<Chain> chains;
  std::int64_t passes = 1;
};

/// Whether a pass moves words that lie side by side.
bool is_contiguous(const Transfer& transfer);

/// Drops dimensions that only spell out the length, outer ones included, as aiecc does on a shim.
void linearise(Transfer& transfer);

/// Leaves each transfer in one descriptor, whether or not it fits.
Slices keep_whole(Chain chain);

/// Of a chain of one transfer, which it leaves whole if it fits. Throws CannotBuild if there are
/// more slices than the tile has descriptors.
Slices split(Chain chain);

/// Makes one chain of slices that each take one pass, as they then need no task of their own.
void chain_up(Slices& slices);

}  // namespace tilesim::design
