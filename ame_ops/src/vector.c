// The kernel for GEMV with neighbouring elements in x and in y, where no tile needs staging. At a
// pitch of 0, a step of x fills every row of its register, and a tile of y every row of its own.
// The bus is the limit, so the matrix streams without a break from one strip to the next.
#include "copy.h"
#include "output.h"

enum {
  // m0 to m3 hold the strip.
  step_of_x = 4,  // Two, which take turns.
  window = 6,
  row_numbers = 7,
  chosen = 8,
  isolated = 9,
  mask = 10,
  negative_zero = 11,
};

/// A load that repeats one step of x takes as long as a tile of the matrix. So x is loaded T steps
/// at a time, and the lanes repeat one row of that window.
struct window {
  char* x;
  ame_size first, last;  ///< The step at which it starts, and at which it can last start.
  ame_size rows;         ///< 0 where too few steps are taken for a window to pay.
};

INLINE void move_window(const struct job* job, struct window* view, ame_size step) {
  const ame_size line = unit_bytes * job->tile;
  view->first = min(step, view->last);
  LOAD(window, 0, ((struct view){view->x + view->first * line, (long)line}));
}

/// A short x is copied to where a window has room.
INLINE void open_window(const struct job* job, struct window* view, ame_size whole_steps,
                        char* stage) {
  const ame_size tile = job->tile;
  view->x = job->rows.at;
  view->first = view->rows = 0;
  view->last = last_start(whole_steps, tile);
  if (whole_steps < tile && whole_steps * job->columns.lanes < 128 * tile) return;
  view->rows = tile;
  if (whole_steps < tile) {
    ame_ops_copy_span(job, stage, view->x, whole_steps * unit_bytes * tile);
    view->x = stage;
  }
  move_window(job, view, 0);
  if (job->input_bytes == unit_bytes) return;
  ROW_NUMBERS(row_numbers, ZTT_INT(8 * job->input_bytes));
  SET_TYPE(chosen, ZTT_INT(8 * job->input_bytes));
}

// The lanes cannot broadcast a packed row, but they can clear the others and sum the columns:
// rounding down, such a sum keeps even the sign of a zero. That keeps them busy, so the bus takes
// every eighth step, as well as a ragged one and the first of a new window.
#define LOAD_X(reg)                                                              \
  row = step - view.first;                                                       \
  if (row >= view.rows || step == whole_steps || (is_packed && step % 8 == 1)) { \
    LOAD(reg, 0, ((struct view){job->rows.at + (long)k * job->input_bytes, 0})); \
    if (row >= view.rows && view.rows > 0) move_window(job, &view, step);        \
  } else if (is_packed) {                                                        \
    WITH_SCALAR("mabsdiff.ew.x", chosen, row, row_numbers);                      \
    WITH_SCALAR("msub.ew.x", chosen, 1, chosen);                                 \
    ELEMENTWISE("msellt.ew", isolated, chosen, window);                          \
    ZTT("mreduceadd.col m%0, m%1", "i"(reg), "i"(isolated));                     \
  } else {                                                                       \
    WITH_SCALAR("mrowbcast.ew.x", reg, row, window);                             \
  }

#define LANE(i) min(first + (i) * tile, last_tile)
#define START(i) \
  starts[i] = first + (i) * tile < end ? job->columns.at + (long)LANE(i) * lane_step : 0
#define LOCATE(i) (tiles.at[i] = starts[i] ? job->c.at + LANE(i) * unit_bytes : 0)
#define LOAD_COLUMNS(i) \
  if (__builtin_expect(starts[i] != 0, 1)) LOAD_LINES(i, lines, starts[i] + (long)k * term_step)

#define SUM_AND_RELOAD(i, bank)                                                \
  if (__builtin_expect(starts[i] != 0, 1)) MULTIPLY(i, step_of_x + (bank), i); \
  LOAD_COLUMNS(i)
/// By now `starts` are the next strip's.
#define SUM_LAST(i, bank)                           \
  if (tiles.at[i]) {                                \
    if (job->mask) MASK_TO(i, mask, negative_zero); \
    MULTIPLY(i, step_of_x + (bank), i);             \
  }                                                 \
  LOAD_COLUMNS(i)
#define EACH_TILE(ACTION, bank) \
  ACTION(0, bank);              \
  ACTION(1, bank);              \
  ACTION(2, bank);              \
  ACTION(3, bank)

#define BEGIN_SUMS()    \
  EACH_OF_FOUR(LOCATE); \
  seed(job, &tiles);    \
  SET_SCALAR_TYPE(ZTT_INT(32))

#define STEP(bank, other)                                       \
  if (k < last_step) {                                          \
    ++step, k = min(k + depth, last_step);                      \
    LOAD_X(step_of_x + (other))                                 \
    EACH_TILE(SUM_AND_RELOAD, bank);                            \
  } else {                                                      \
    step = k = 0;                                               \
    first = end, end = min(end + 4 * tile, job->columns.lanes); \
    if (job->mask) MASK_TO_ZERO(step_of_x + (bank), mask);      \
    if (first < end) {                                          \
      LOAD_X(step_of_x + (other))                               \
    }                                                           \
    EACH_OF_FOUR(START);                                        \
    EACH_TILE(SUM_LAST, bank);                                  \
    finish(job, &tiles);                                        \
    if (first >= end) return;                                   \
    BEGIN_SUMS();                                               \
  }

INLINE void multiply(const struct job* job, char* stage, int is_transposed) {
  const long term_step = job->columns.term_step, lane_step = job->columns.lane_step;
  const struct lines lines = {is_transposed ? term_step : lane_step, is_transposed};
  const ame_size tile = job->tile, depth = job->depth, last_tile = job->columns.lanes - tile;
  ame_size first = 0, end = first_group(job->columns.lanes, 4, tile), step = 0, k = 0, row;
  char* starts[4];
  SET_TYPES("m0, m1, m2, m3, m6, m9", job->family->input_type);
  const int is_packed = depth > tile, sums_floats = is_packed && is_float(job->family);
  SET_TYPES("m4, m5", job->family->input_type | (sums_floats ? ZTT_FLOAT_RDN : 0));
  LOAD(step_of_x, 0, ((struct view){job->rows.at, 0}));
  EACH_OF_FOUR(START);
  EACH_OF_FOUR(LOAD_COLUMNS);

  const ame_size last_step = last_step_of(job), whole_steps = job->k / depth;
  if (job->mask) LOAD_MASK(mask, negative_zero);
  struct window view;
  open_window(job, &view, whole_steps, stage);
  struct tiles tiles;
  tiles.lines = (struct lines){0, 0};
  tiles.thin = 0;
  BEGIN_SUMS();
  for (;;) {
    STEP(0, 1)
    STEP(1, 0)
  }
}

void ame_ops_multiply_vector(const struct job* job, char* stage) {
  if (job->columns.term_step == job->input_bytes) {
    multiply(job, stage, 0);
  } else {
    multiply(job, stage, 1);
  }
}
