// The kernel that spares the bus. A panel of the columns' operand stays in registers while every
// tile of rows streams past. So that operand is loaded once, and C carries the sums from one panel
// to the next in k.
#include "panel.h"

enum {
  kept = 0,      // Two for each step.
  mask = 7,      // Floats end a ragged k with a panel of three steps at most, which leaves it free.
  streamed = 8,  // One for each step.
  seeds = sums,  // Two.
  results = 14,  // Two.
};

#define TILE_AT(side, step) ((side).at + ((step) + 1 == steps ? (side).last : (step) * (side).each))

#define LOAD_SEED(column, tile)             \
  if (is_seeded && ((column) == 0 || wide)) \
  LOAD_LINES(seeds + (column), c_lines, (tile) + ((column) ? c_second : 0))

/// Only C's own words need this, and not the sums that an earlier panel left there.
#define ADJUST_SEEDS()                                                   \
  if (job->has_beta) {                                                   \
    SET_SCALAR_TYPE(job->family->output_type);                           \
    WITH_SCALAR("mmul.ew.x", seeds, job->beta, seeds);                   \
    if (wide) WITH_SCALAR("mmul.ew.x", seeds + 1, job->beta, seeds + 1); \
  }                                                                      \
  if (is_split) ZTT("mcolunzip.ew m%0, m%1", "i"(seeds), "i"(seeds + 1))

#define SEED(pair)                                   \
  if (is_seeded) {                                   \
    if (adjusts) {                                   \
      ADJUST_SEEDS();                                \
    }                                                \
    TO_ACCUMULATOR(pair, seeds);                     \
    if (wide) TO_ACCUMULATOR((pair) + 1, seeds + 1); \
  } else {                                           \
    CLEAR(pair);                                     \
    CLEAR((pair) + 1);                               \
  }

#define LOAD_KEPT(step)                                                                         \
  if ((step) < steps) {                                                                         \
    char* const tile = TILE_AT(columns, step);                                                  \
    LOAD_TILE(kept + 2 * (step), column, columns.lines, tile, may_stage);                       \
    if (wide)                                                                                   \
      LOAD_TILE(kept + 2 * (step) + 1, column, columns.lines, tile + panel->second, may_stage); \
    LOAD_TILE(streamed + (step), row, rows.lines, TILE_AT(rows, step), may_stage);              \
  }
#define RELOAD(step)                                                                    \
  do {                                                                                  \
    if ((step) < steps) LOAD_LINES(streamed + (step), rows.lines, TILE_AT(rows, step)); \
  } while (0)

// A transposing load of bytes moves lines of only T bytes. As 16-bit elements, two neighbouring
// tiles come in half as many lines, and the lanes split them into the even and the odd columns.
#define LOAD_SPLIT(step, pairs)                                                          \
  if ((step) < steps) {                                                                  \
    char* const tile = TILE_AT(columns, step);                                           \
    LOAD(pairs, 1, ((struct view){tile, columns.lines.pitch}));                          \
    LOAD((pairs) + 1, 1, ((struct view){tile + columns.each / 2, columns.lines.pitch})); \
    ZTT("mconv.ew m%0, m%1", "i"(kept + 2 * (step)), "i"(pairs));                        \
    WITH_SCALAR("msra.ew.x", kept + 2 * (step) + 1, 8, pairs);                           \
  }

#define MASK_KEPT(step)                          \
  if ((step) + 1 == steps) {                     \
    MASK_TO(kept + 2 * (step), sums, spare);     \
    MASK_TO(kept + 2 * (step) + 1, sums, spare); \
  }

static void mask_last_step(const struct job* job, ame_size steps) {
  LOAD_MASK(sums, spare);
  EACH_OF_FOUR(MASK_KEPT);
  if (is_float(job->family)) {
    SET_TYPE(mask, ZTT_INT(8 * job->input_bytes));
    ZTT("mmov.m.m m%0, m%1", "i"(mask), "i"(sums));
  }
  SET_TYPES("m12, m13", job->family->output_type);
}

#define SUM(pair, step)                                                          \
  if ((step) < steps) {                                                          \
    if (is_masked && (step) + 1 == steps) MASK_TO_ZERO(streamed + (step), mask); \
    MULTIPLY(pair, streamed + (step), kept + 2 * (step));                        \
    if (wide) MULTIPLY((pair) + 1, streamed + (step), kept + 2 * (step) + 1);    \
  }
#define STORE_RESULT(column) \
  if (stored[column]) STORE_LINES(results + (column), c_lines, stored[column])
#define TAKE_RESULTS(pair)                                              \
  FROM_ACCUMULATOR(results, pair);                                      \
  if (wide) FROM_ACCUMULATOR(results + 1, (pair) + 1);                  \
  if (zips) ZTT("mcolzip.ew m%0, m%1", "i"(results), "i"(results + 1)); \
  stored[0] = c;                                                        \
  stored[1] = wide ? c + c_second : 0

#define ADVANCE()                        \
  advance = (long)min(tile, lanes_left); \
  lanes_left -= advance;                 \
  rows.at += advance * lane_step;        \
  next_c = c + advance * c_step

/// One pair of accumulators sums a tile of rows. Meanwhile the tile before is stored, and the tile
/// after is loaded and seeded in the other pair. Each step has two transfers at most.
#define SUM_ROWS(pair, other)                     \
  if (lanes_left == 0) {                          \
    SUM(pair, 0) SUM(pair, 1) STORE_RESULT(0);    \
    STORE_RESULT(1);                              \
    SUM(pair, 2) SUM(pair, 3) TAKE_RESULTS(pair); \
    break;                                        \
  }                                               \
  ADVANCE();                                      \
  SUM(pair, 0)                                    \
  LOAD_SEED(0, next_c);                           \
  RELOAD(0);                                      \
  SUM(pair, 1)                                    \
  LOAD_SEED(1, next_c);                           \
  RELOAD(1);                                      \
  SUM(pair, 2)                                    \
  STORE_RESULT(0);                                \
  SEED(other)                                     \
  RELOAD(2);                                      \
  SUM(pair, 3)                                    \
  STORE_RESULT(1);                                \
  RELOAD(3);                                      \
  TAKE_RESULTS(pair);                             \
  c = next_c

/// With a single step, two registers take turns at the streamed tiles. Staging borrows those of the
/// seeds, so it goes before them.
#define SUM_ONE_STEP(pair, other)                                      \
  if (is_masked) MASK_TO_ZERO(streamed + (pair), mask);                \
  MULTIPLY(pair, streamed + (pair), kept);                             \
  if (wide) MULTIPLY((pair) + 1, streamed + (pair), kept + 1);         \
  if (lanes_left == 0) {                                               \
    STORE_RESULT(0);                                                   \
    STORE_RESULT(1);                                                   \
    TAKE_RESULTS(pair);                                                \
    break;                                                             \
  }                                                                    \
  ADVANCE();                                                           \
  LOAD_TILE(streamed + (other), row, rows.lines, rows.at,              \
            __builtin_expect((ame_uintptr)rows.at >= staged_from, 0)); \
  LOAD_SEED(0, next_c);                                                \
  LOAD_SEED(1, next_c);                                                \
  STORE_RESULT(0);                                                     \
  STORE_RESULT(1);                                                     \
  SEED(other)                                                          \
  TAKE_RESULTS(pair);                                                  \
  c = next_c

/// `waiting` says where the two results go that have not been stored yet, before and after.
INLINE void stream(struct job* job, struct panel* panel, char** waiting, int steps, int wide,
                   int is_single) {
  const int may_stage = is_single && job->may_stage;
  const struct steps columns = panel->kept;
  struct steps rows = panel->streamed;
  const struct lines c_lines = panel->c_lines;
  const long c_second = panel->c_second;
  const int is_split = panel->is_split, is_last = panel->is_last;
  const int is_seeded = !panel->is_first || job->reads_c;
  const int adjusts = panel->is_first && (job->has_beta || is_split);
  char *c = panel->c, *next_c;

  // The hart finds the next panel while it would only wait for room in the queue.
  LOAD_SEED(0, c);
  LOAD_SEED(1, c);
  SEED(0)
  if (is_split) {
    RELOAD(0);
    RELOAD(1);
    SET_TYPES("m10, m11, m12, m13", ZTT_INT(16));
    LOAD_SPLIT(0, 10)
    LOAD_SPLIT(1, 12)
    LOAD_SPLIT(2, 10)
    LOAD_SPLIT(3, 12)
    next_panel(job, panel);
    SET_TYPES("m10, m11", job->family->input_type);
    RELOAD(2);
    RELOAD(3);
    SET_TYPES("m12, m13", job->family->output_type);
  } else {
    EACH_OF_FOUR(LOAD_KEPT);
    next_panel(job, panel);
  }
  if (is_last && job->mask) mask_last_step(job, steps);

  const ame_size tile = job->tile;
  const long lane_step = job->rows.lane_step, c_step = job->c.row_step;
  const int is_masked = steps < 4 && is_last && keeps_mask(job), zips = is_last && is_split;
  char* stored[2] = {waiting[0], waiting[1]};
  const ame_uintptr staged_from =
      may_stage ? job->row_stage.low + job->row_stage.room : __UINTPTR_MAX__;
  long advance;
  for (ame_size lanes_left = job->rows.lanes - tile;;) {
    if (is_single) {
      SUM_ONE_STEP(0, 2);
      SUM_ONE_STEP(2, 0);
    } else {
      SUM_ROWS(0, 2);
      SUM_ROWS(2, 0);
    }
  }
  waiting[0] = stored[0];
  waiting[1] = stored[1];
  if (is_masked) SET_TYPE(mask, job->family->input_type);
}

// The hart has few cycles for each tile, so the commonest panels have loops of their own.
#define VARIANT(name, steps, wide, is_single)                                      \
  static __attribute__((noinline)) void name(struct job* job, struct panel* panel, \
                                             char** waiting) {                     \
    stream(job, panel, waiting, steps, wide, is_single);                           \
  }
VARIANT(stream_full, 4, 1, 0)
VARIANT(stream_single, 1, panel->second != 0, 1)
VARIANT(stream_any, panel->steps, panel->second != 0, 0)

void ame_ops_multiply_panels(struct job* job) {
  SET_TYPES("m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11", job->family->input_type);
  char* stored[2];
  stored[0] = stored[1] = 0;
  struct panel panel;
  for (first_panel(job, &panel); panel.steps > 0;) {
    if (panel.second && panel.steps == 4) {
      stream_full(job, &panel, stored);
    } else if (panel.steps == 1) {
      stream_single(job, &panel, stored);
    } else {
      stream_any(job, &panel, stored);
    }
  }
  const struct lines c_lines = panel.c_lines;
  STORE_RESULT(0);
  STORE_RESULT(1);
}
