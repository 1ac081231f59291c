// A checked call as the kernels see it. One body serves every family, since datatypes are run-time
// state of the unit.
//
// A and B are both operands, with a lane for each row or column of C. A tile of an operand is
// `tile` lanes of `depth` terms, and lies in a register with k along the row. Either operand may
// give the rows of the accumulators, since a product has no order.
//
// Tails need no copying. The last tile of each axis moves back until it ends with the matrix:
//  - In m and n it overlaps its neighbour. Both are seeded before either is stored, so they compute
//    the same words and flags there.
//  - In k, a mask turns the terms that were already summed into (+0) * (-0). Adding that product
//    changes no sum, not even the sign of a zero.
// Lanes that an operand lacks repeat a real one or hold quiet NaNs, so they raise no flag.
#pragma once

#include "call.h"
#include "unit.h"

struct operand {
  char* at;
  ame_size lanes;
  long lane_step, term_step;  ///< In bytes.
};

struct output {
  char* at;
  long row_step, column_step;  ///< In bytes, along the lanes of each operand.
};

/// What it takes to copy an operand's tiles into the workspace.
struct stage {
  /// A tile lies within the matrix if it starts less than `room` bytes past `low`.
  ame_uintptr low, room;
  ame_uintptr end;
  struct view to;
  long pitch;
  ame_size lines, bytes;  ///< The part of a tile that is real.
  ame_size spread;        ///< For pieces, or 0.
  ame_uintptr unit_end;   ///< The unit can copy every line of a tile that starts before this.
  const char* holds;      ///< The tile that was last copied, or the start of the tail.
  int takes_tail;         ///< It holds the whole end of the matrix, at the matrix's own pitch.
};

/// A call begins with a cold cache, so this is kept small.
struct job {
  struct operand rows, columns;
  struct output c;
  const struct family* family;
  const char* mask;  ///< A line that is negative at the last step's repeated terms, or null.
  ame_size k;
  __UINT32_TYPE__ alpha, beta;
  ame_size tile, depth;
  int input_bytes;
  _Bool reads_c, has_alpha, has_beta;  ///< A factor of 1 does not count.

  /// The rest is set only where some matrix is smaller than a tile.
  _Bool may_stage;
  struct stage row_stage, column_stage;
  char* c_stage;
};

/// The kernels. multiply.c chooses one.
void ame_ops_multiply_blocks(struct job* job);
void ame_ops_multiply_panels(struct job* job);
void ame_ops_multiply_strips(struct job* job);
void ame_ops_multiply_vector(const struct job* job, char* stage);
void ame_ops_multiply_axpy(const struct job* job);
/// This takes only the first `columns`, a multiple of the depth.
void ame_ops_multiply_shallow(struct job* job, ame_size columns);

/// Blocks for a plain call that needs no staging, with little for the hart to do.
void ame_ops_multiply_plain_blocks(const struct call* call, ame_size tile,
                                   const struct staging* staging);
/// The same where m and n are whole pairs of tiles, and k is whole steps.
void ame_ops_multiply_even_blocks(const struct call* call, ame_size tile);

void ame_ops_prepare_staging(struct job* job, char* rows, char* columns, char* c);

/// Copies a tile that reaches past its matrix into the workspace. It overwrites the registers
/// `sums`, `spare` and `piece`.
struct view ame_ops_stage(const struct job* job, struct stage* stage, char* tile);

INLINE ame_size min(ame_size a, ame_size b) { return a < b ? a : b; }

/// Where the last `length` of `total` start.
INLINE ame_size last_start(ame_size total, ame_size length) { return total - min(total, length); }

/// The k at which the last step starts.
INLINE ame_size last_step_of(const struct job* job) { return last_start(job->k, job->depth); }

INLINE char* tile_of(const struct operand* operand, ame_size lane, ame_size k) {
  return operand->at + (long)lane * operand->lane_step + (long)k * operand->term_step;
}

INLINE char* tile_of_c(const struct job* job, ame_size row, ame_size column) {
  return job->c.at + (long)row * job->c.row_step + (long)column * job->c.column_step;
}

/// How the tiles of a matrix lie in memory. As a local, it stays in the hart's registers.
struct lines {
  long pitch;         ///< 0 makes a single line fill a tile.
  int is_transposed;  ///< A line in memory is a column of the register.
};

/// For an operand with more than one line.
INLINE struct lines whole_lines(const struct job* job, const struct operand* operand) {
  const int is_transposed = operand->term_step != job->input_bytes;
  return (struct lines){is_transposed ? operand->term_step : operand->lane_step, is_transposed};
}

INLINE struct lines lines_of(const struct job* job, const struct operand* operand) {
  struct lines lines = whole_lines(job, operand);
  if ((lines.is_transposed ? job->k : operand->lanes) == 1) lines.pitch = 0;
  return lines;
}

INLINE struct lines lines_of_c(const struct job* job) {
  const int is_transposed = job->c.column_step != unit_bytes;
  return (struct lines){is_transposed ? job->c.column_step : job->c.row_step, is_transposed};
}

#define LOAD_LINES(reg, lines, at) \
  LOAD(reg, (lines).is_transposed, ((struct view){at, (lines).pitch}))
#define STORE_LINES(reg, lines, at) \
  STORE(reg, (lines).is_transposed, ((struct view){at, (lines).pitch}))

/// Where the unit can load that tile from.
INLINE struct view readable(const struct job* job, struct stage* stage, char* tile, long pitch) {
  if (__builtin_expect((ame_uintptr)tile - stage->low < stage->room, 1))
    return (struct view){tile, pitch};
  return ame_ops_stage(job, stage, tile);
}

/// `side` is row or column. These are for a job that may stage, and for any.
#define LOAD_CHECKED(reg, side, lines, at) \
  LOAD(reg, (lines).is_transposed, readable(job, &job->side##_stage, at, (lines).pitch))
#define LOAD_TILE(reg, side, lines, at, may_stage) \
  do {                                             \
    if (may_stage) {                               \
      LOAD_CHECKED(reg, side, lines, at);          \
    } else {                                       \
      LOAD_LINES(reg, lines, at);                  \
    }                                              \
  } while (0)

/// Sets a pair of registers up for the tail in k.
#define LOAD_MASK(reg, zeros)                                         \
  do {                                                                \
    SET_TYPE(reg, ZTT_INT(8 * job->input_bytes));                     \
    LOAD(reg, 0, ((struct view){(char*)job->mask, 0}));               \
    FILL(zeros, job->family->input_type, job->family->negative_zero); \
  } while (0)

/// An axis is taken in groups of `most` tiles. Only the first group may be short, so that the last
/// tile is never parted from its neighbour. This gives the lanes in the first.
INLINE ame_size first_group(ame_size lanes, ame_size most, ame_size tile) {
  return ((lanes - 1) & (most - 1) * tile) + tile;
}
