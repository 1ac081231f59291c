// How the unit reaches a matrix with fewer lanes than a tile, though every transfer has T lines.
//
// Where the lanes lie side by side, a load runs on into the next line, and a mask hides the rest.
//
// Where each lane is a line, a load at 1/s of the pitch meets a lane at every s-th line, so it
// takes h = T/s lanes and never leaves the matrix. Two such pieces, the first h lanes and the last
// h, cover any number from h + 1 to 2 h. In a register they are spread: lane i of the first piece
// is row s i, and lane i of the second is row s i + s - 1.
//
// Where s does not divide the pitch, each lane is loaded alone, at a pitch of 0, and a mask takes
// it into its own row and those below.
#pragma once

#include "job.h"

enum {
  output_mask = 14,  // Negative in the rows that a transfer of C has right.
  reversal = 15,     // T - 1 less the row's number.
  output_nans = 15,  // Where there are no pieces.
};

/// How tiles of C get to and from the register `sums`.
enum route {
  staged,     ///< The hart copies them, by way of the workspace.
  one_line,   ///< A pitch of 0 repeats the only row.
  each_line,  ///< One transfer for each row.
  in_pieces,
  overrunning,  ///< Each column is a short line, and runs on into those after it.
};

struct thin {
  ame_size row_spread, column_spread;  ///< s, or 1 where lanes are in their natural order.
  enum route load, store;
  long piece_pitch, last_row;  ///< In bytes of C.
  _Bool reorders;              ///< C is in pieces, and its sums are in their natural order.
  const char* overrun_end;     ///< From here on, a tile is too near the end of C to overrun.
};

/// Chooses the routes for the given spreads, and sets the registers above.
void ame_ops_plan_thin_output(const struct job* job, struct thin* thin);
void ame_ops_load_thin_output(const struct job* job, const struct thin* thin, char* tile);
void ame_ops_store_thin_output(const struct job* job, const struct thin* thin, char* tile);

INLINE int overruns(const struct thin* thin, enum route route, const char* tile) {
  return route == overrunning && tile < thin->overrun_end;
}

/// Whether lines of that pitch can be taken in pieces. Pieces of one lane have a pitch of 0.
INLINE int divides(ame_size spread, ame_size tile, long pitch) {
  return spread == tile || (pitch & (long)(spread - 1)) == 0;
}

/// The s for that many lanes, from 2 to T - 1.
INLINE ame_size spread_for(ame_size lanes, ame_size tile) {
  ame_size spread = tile;
  for (ame_size covered = 2; covered < lanes; covered *= 2) spread /= 2;
  return spread;
}

INLINE long piece_pitch(ame_size spread, ame_size tile, long pitch) {
  return spread == tile ? 0 : pitch / (long)spread;
}

/// Each row becomes ((its number + add) & keep) - less. amestype must be a 32-bit integer.
#define MAKE_MASK(reg, type, add, keep, less)         \
  do {                                                \
    ROW_NUMBERS(reg, type);                           \
    if (add) WITH_SCALAR("madd.ew.x", reg, add, reg); \
    WITH_SCALAR("mand.ew.x", reg, keep, reg);         \
    WITH_SCALAR("msub.ew.x", reg, less, reg);         \
  } while (0)

#define REVERSE_ROWS(reg) ELEMENTWISE("mrowgather.ew", reg, reg, reversal)
