// The kernel for an operand that is thinner than a tile. That operand gives the rows. Its tiles
// take work to make, so each serves a strip of up to four tiles of columns.
#include "output.h"
#include "thin_input.h"

#define SINGLE_STEP(bank, other)           \
  if (k == last_step) {                    \
    if (job->mask) {                       \
      RESTORE_NEGATIVE_ZERO();             \
      MASK_TO_ZERO(shared + (bank), mask); \
      MASK_TO(bank, mask, negative_zero);  \
    }                                      \
    MULTIPLY(0, shared + (bank), bank);    \
    break;                                 \
  }                                        \
  k = min(k + depth, last_step);           \
  LOAD_THIN(other, column, k);             \
  LOAD_THIN(shared + (other), row, k);     \
  MULTIPLY(0, shared + (bank), bank)

/// All of C is one tile.
static __attribute__((noinline)) void multiply_single(struct job* job, const struct thin* thin,
                                                      struct tiles* tiles) {
  struct loader rows, columns;
  plan(&rows, job, &job->rows, thin->row_spread);
  plan(&columns, job, &job->columns, thin->column_spread);
  MAKE_MASKS(row);
  MAKE_MASKS(column);
  tiles->at[0] = job->c.at;
  tiles->at[1] = tiles->at[2] = tiles->at[3] = 0;
  seed(job, tiles);
  SET_SCALAR_TYPE(ZTT_INT(32));
  const ame_size depth = job->depth, last_step = last_step_of(job);
  LOAD_THIN(0, column, 0);
  LOAD_THIN(shared, row, 0);
  for (ame_size k = 0;;) {
    SINGLE_STEP(0, 1);
    SINGLE_STEP(1, 0);
  }
}

/// Lane by lane this only begins, and the rest follow in quarters, between the tiles of columns.
/// Then the bus has work while the lanes join them.
#define LOAD_SHARED(reg, k)                                \
  if (by_lanes) {                                          \
    lane = 0, line = rows.at + (long)(k) * rows.term_step; \
    LOAD(reg, 0, ((struct view){line, 0}));                \
  } else {                                                 \
    LOAD_THIN(reg, row, k);                                \
  }
#define ADD_QUARTERS(reg, count) \
  if (by_lanes) ADD_LANES(reg, row, (count) * last_lane / 4, 3)

#define SUM_AND_RELOAD(i, bank, other)                     \
  ADD_QUARTERS(shared + (other), (i) + 1)                  \
  if (starts[i]) {                                         \
    MULTIPLY(i, shared + (bank), i);                       \
    LOAD_LINES(i, lines, starts[i] + (long)k * term_step); \
  }
#define SUM_LAST(i, bank)                           \
  if (starts[i]) {                                  \
    if (job->mask) MASK_TO(i, mask, negative_zero); \
    MULTIPLY(i, shared + (bank), i);                \
  }
#define STRIP_STEP(bank, other)                                                    \
  if (k == last_step) {                                                            \
    if (job->mask && by_lanes) RESTORE_NEGATIVE_ZERO();                            \
    if (job->mask) MASK_TO_ZERO(shared + (bank), mask);                            \
    SUM_LAST(0, bank) SUM_LAST(1, bank) SUM_LAST(2, bank) SUM_LAST(3, bank) break; \
  }                                                                                \
  k = min(k + depth, last_step);                                                   \
  LOAD_SHARED(shared + (other), k)                                                 \
  SUM_AND_RELOAD(0, bank, other)                                                   \
  SUM_AND_RELOAD(1, bank, other)                                                   \
  SUM_AND_RELOAD(2, bank, other)                                                   \
  SUM_AND_RELOAD(3, bank, other)

#define LANE(i) min(first + (i) * tile, last_tile)
#define START(i)                                                                 \
  starts[i] = first + (i) * tile < end ? tile_of(&job->columns, LANE(i), 0) : 0; \
  if (starts[i]) LOAD_CHECKED(i, column, lines, starts[i])
#define LOCATE(i) tiles->at[i] = starts[i] ? tile_of_c(job, 0, LANE(i)) : 0

INLINE void multiply_strips(struct job* job, const struct thin* thin, struct tiles* tiles,
                            int by_lanes) {
  struct loader rows;
  plan(&rows, job, &job->rows, by_lanes ? 1 : thin->row_spread);
  MAKE_MASKS(row);
  const struct lines lines = lines_of(job, &job->columns);
  const long term_step = job->columns.term_step;
  const ame_size tile = job->tile, depth = job->depth, last_step = last_step_of(job);
  const ame_size lanes = job->columns.lanes, last_tile = lanes - tile;
  const ame_size last_lane = job->rows.lanes - 1;
  for (ame_size first = 0, end = first_group(lanes, 4, tile); first < lanes;
       first = end, end += 4 * tile) {
    // These loads go ahead of the stores of the strip before, which wait for the array.
    ame_size k = 0, lane;
    char *starts[4], *line;
    if (first == 0 || last_step > 0) {
      LOAD_SHARED(shared, k)
      ADD_QUARTERS(shared, 4)
    }
    EACH_OF_FOUR(START);
    if (first > 0) finish(job, tiles);
    EACH_OF_FOUR(LOCATE);
    seed(job, tiles);
    if (by_lanes) SET_SCALAR_TYPE(ZTT_INT(32));
    for (;;) {
      STRIP_STEP(0, 1)
      STRIP_STEP(1, 0)
    }
  }
}

static __attribute__((noinline)) void multiply_by_thin(struct job* job, const struct thin* thin,
                                                       struct tiles* tiles) {
  if (goes_lane_by_lane(job, &job->rows, thin->row_spread)) {
    multiply_strips(job, thin, tiles, 1);
  } else {
    multiply_strips(job, thin, tiles, 0);
  }
}

void ame_ops_multiply_strips(struct job* job) {
  const ame_size tile = job->tile;
  SET_TYPES("m0, m1, m2, m3, m4, m5, m6, m9, m11", job->family->input_type);
  SET_SCALAR_TYPE(ZTT_INT(32));
  if (job->mask) LOAD_MASK(mask, negative_zero);

  struct thin thin;
  thin.row_spread = spread_of(job, &job->rows);
  thin.column_spread = spread_of(job, &job->columns);
  // With a pitch of 0, the one row of C fills every row of its register.
  const int is_one_line = job->rows.lanes == 1 && job->rows.term_step == job->input_bytes &&
                          job->c.column_step == unit_bytes && job->columns.lanes >= tile;
  struct tiles tiles;
  tiles.lines = (struct lines){0, 0};
  tiles.thin = is_one_line ? 0 : &thin;
  if (!is_one_line) ame_ops_plan_thin_output(job, &thin);

  if (is_float(job->family)) FILL_WITH_NANS(nans, job->family->input_type);
  (job->columns.lanes <= tile ? multiply_single : multiply_by_thin)(job, &thin, &tiles);
  ame_ops_finish(job, &tiles);
}
