// Loads of an operand with fewer lanes than a tile, in the ways that thin.h explains.
#pragma once

#include "thin.h"

enum {
  // m0 to m3 hold the columns. Where there is one tile of them, m0 and m1 take turns, and these
  // two are free for the case that it is thin as well.
  column_pick = 2,
  column_junk = 3,
  shared = 4,    // Two, which take turns.
  row_pick = 7,  // Negative in the rows of the first piece. Lane by lane, it has the rows' numbers.
  row_junk = 8,  // Negative in the rows that are real. Lane by lane, in those that are done.
  nans = 9,
  mask = 10,
  negative_zero = 11,  // Lane by lane, it takes turns with `piece` until the last step.
};

enum way {
  whole,
  lane_by_lane,
  two_pieces,
  // The base of a load must be aligned, and that of the second piece may not be. Then:
  second_reversed,  ///< With 32 bits it starts from the last lane, and its rows are turned over.
  as_bytes,         ///< With 16, whose rows cannot move, the two are joined as bytes and staged.
};

/// How a thin operand's tiles are loaded.
struct loader {
  char* at;
  long term_step;
  struct lines lines;
  long second;  ///< The bytes from the first piece to the second, or from lane to lane.
  enum way way;
  int has_junk;
};

/// Whether each of a few lanes is a line, with a register's length at least.
INLINE int has_few_lines(const struct job* job, const struct operand* operand) {
  return operand->term_step == job->input_bytes && operand->lanes > 1 &&
         operand->lanes < job->tile && job->k >= job->depth;
}

INLINE ame_size spread_of(const struct job* job, const struct operand* operand) {
  if (!has_few_lines(job, operand)) return 1;
  const ame_size spread = spread_for(operand->lanes, job->tile);
  return divides(spread, job->tile, operand->lane_step) ? spread : 1;
}

/// Past some size of tile the hart copies a line sooner, as a transfer's time grows with T * T.
INLINE int goes_lane_by_lane(const struct job* job, const struct operand* operand,
                             ame_size spread) {
  return spread == 1 && has_few_lines(job, operand) && job->tile <= 32;
}

INLINE void plan(struct loader* loader, const struct job* job, const struct operand* operand,
                 ame_size spread) {
  loader->at = operand->at;
  loader->term_step = operand->term_step;
  loader->lines = lines_of(job, operand);
  loader->has_junk = is_float(job->family) && operand->lanes < job->tile &&
                     (loader->lines.is_transposed || spread > 2);
  loader->second = operand->lane_step;
  loader->way = goes_lane_by_lane(job, operand, spread) ? lane_by_lane : whole;
  if (spread == 1) return;
  const long pitch = piece_pitch(spread, job->tile, operand->lane_step);
  loader->lines.pitch = pitch;
  loader->way = (pitch & (job->input_bytes - 1)) == 0 ? two_pieces
                : job->input_bytes == unit_bytes      ? second_reversed
                                                      : as_bytes;
  loader->second = (long)(operand->lanes - 1) * operand->lane_step -
                   (loader->way == second_reversed ? 0 : (job->tile - 1) * pitch);
}

#define MAKE_MASKS(side)                                                                     \
  do {                                                                                       \
    const unsigned long type = ZTT_INT(8 * job->input_bytes);                                \
    const ame_size spread = thin->side##_spread;                                             \
    if (side##s.way == lane_by_lane) {                                                       \
      ROW_NUMBERS(side##_pick, type);                                                        \
      SET_TYPE(side##_junk, type);                                                           \
    } else if (spread > 1) {                                                                 \
      MAKE_MASK(side##_pick, side##s.way == as_bytes ? ZTT_INT(8) : type, 0, spread - 1, 1); \
    }                                                                                        \
    if (side##s.has_junk)                                                                    \
      MAKE_MASK(side##_junk, type, spread > 1, spread > 1 ? spread - 1 : -1UL,               \
                spread > 1 ? 2 : job->side##s.lanes);                                        \
  } while (0)

#define ADD_LANE(reg, side, by_way_of)                      \
  LOAD(by_way_of, 0, ((struct view){line, 0}));             \
  WITH_SCALAR("msub.ew.x", side##_junk, lane, side##_pick); \
  ELEMENTWISE("mcmovge.ew", reg, side##_junk, by_way_of)

/// Takes the lanes after `lane`, which is at `line`, up to `last`. Two registers take turns, or
/// three where `nans` is free. amestype must be an integer.
#define ADD_LANES(reg, side, last, turns)                \
  while (lane < (last)) {                                \
    line += side##s.second;                              \
    switch ((unsigned)++lane % (turns)) {                \
      case 0: ADD_LANE(reg, side, piece); break;         \
      case 1: ADD_LANE(reg, side, negative_zero); break; \
      default: ADD_LANE(reg, side, nans);                \
    }                                                    \
  }

#define RESTORE_NEGATIVE_ZERO() \
  FILL(negative_zero, job->family->input_type, job->family->negative_zero)

#define JOIN_PIECES(reg, side, other)                            \
  LOAD(other, 0, ((struct view){line + side##s.second, pitch})); \
  LOAD(reg, 0, ((struct view){line, pitch}));                    \
  ELEMENTWISE("mcmovge.ew", reg, side##_pick, other)

#define LOAD_THIN(reg, side, k)                                                             \
  do {                                                                                      \
    char* line = side##s.at + (long)(k) * side##s.term_step;                                \
    const long pitch = side##s.lines.pitch;                                                 \
    if (side##s.way == whole) {                                                             \
      LOAD_CHECKED(reg, side, side##s.lines, line);                                         \
    } else if (side##s.way == two_pieces) {                                                 \
      JOIN_PIECES(reg, side, piece);                                                        \
    } else if (side##s.way == second_reversed) {                                            \
      LOAD(sums + (reg) % 2, 0, ((struct view){line + side##s.second, -pitch}));            \
      LOAD(reg, 0, ((struct view){line, pitch}));                                           \
      REVERSE_ROWS(sums + (reg) % 2);                                                       \
      ELEMENTWISE("mcmovge.ew", reg, side##_pick, sums + (reg) % 2);                        \
    } else if (side##s.way == as_bytes) {                                                   \
      const struct view staged = {job->side##_stage.to.at, (long)(unit_bytes * job->tile)}; \
      SET_TYPES("m12, m13", ZTT_INT(8));                                                    \
      JOIN_PIECES(sums, side, spare);                                                       \
      STORE(sums, 0, staged);                                                               \
      LOAD(reg, 0, staged);                                                                 \
      SET_TYPES("m12, m13", job->family->output_type);                                      \
    } else {                                                                                \
      ame_size lane = 0;                                                                    \
      LOAD(reg, 0, ((struct view){line, 0}));                                               \
      ADD_LANES(reg, side, job->side##s.lanes - 1, 2)                                       \
    }                                                                                       \
    if (side##s.has_junk) ELEMENTWISE("mcmovge.ew", reg, side##_junk, nans);                \
  } while (0)
