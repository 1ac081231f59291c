// The kernel that any product of whole tiles can take. It sums 2 x 2 tiles of C over all of k, so
// each tile that is loaded is multiplied twice, and C is moved once.
#include "describe.h"
#include "output.h"

// Two banks, each of two tiles of rows and two of columns. One is loaded while the other
// multiplies.
enum { bank_size = 4, mask = 8, negative_zero = 9 };

/// One or two tiles along an axis.
struct pair {
  char *at, *c;           ///< The first tile at k = 0, and its place along that axis of C.
  long second, c_second;  ///< The bytes from each to the second tile, or 0 where there is none.
  long lanes_left;        ///< After this pair. The last tile makes it negative by moving back.
};

INLINE struct pair first_pair(const struct operand* operand, char* c, long c_step, ame_size tile) {
  const ame_size lanes = first_group(operand->lanes, 2, tile);
  const long apart = (long)(min(lanes, operand->lanes) - tile);
  return (struct pair){operand->at, c, apart * operand->lane_step, apart * c_step,
                       (long)(operand->lanes - lanes)};
}

/// Returns whether there is one.
INLINE int next_pair(struct pair* pair, long step, long c_step, long tile) {
  if (pair->lanes_left <= 0) return 0;
  pair->at += pair->second + tile * step;
  pair->c += pair->c_second + tile * c_step;
  pair->lanes_left -= 2 * tile;
  const long apart = pair->lanes_left < 0 ? tile + pair->lanes_left : tile;
  pair->second = apart * step;
  pair->c_second = apart * c_step;
  return 1;
}

#define LOAD_STEP(bank, may_stage)                                                \
  do {                                                                            \
    LOAD_TILE((bank) + 0, row, row_lines, a, may_stage);                          \
    if (!has_columns) LOAD_TILE((bank) + 2, column, column_lines, b, may_stage);  \
    if (tall) LOAD_TILE((bank) + 1, row, row_lines, a + rows.second, may_stage);  \
    if (wide && !has_columns)                                                     \
      LOAD_TILE((bank) + 3, column, column_lines, b + columns.second, may_stage); \
  } while (0)
#define SUM(bank)                                \
  MULTIPLY(0, (bank) + 0, (bank) + 2);           \
  if (tall) MULTIPLY(1, (bank) + 1, (bank) + 2); \
  if (wide) MULTIPLY(2, (bank) + 0, (bank) + 3); \
  if (tall && wide) MULTIPLY(3, (bank) + 1, (bank) + 3)
#define STEP(bank, other)                                 \
  if (terms_left == 0) {                                  \
    if (job->mask) {                                      \
      MASK_TO_ZERO((bank) + 0, mask);                     \
      MASK_TO((bank) + 2, mask, negative_zero);           \
      if (tall) MASK_TO_ZERO((bank) + 1, mask);           \
      if (wide) MASK_TO((bank) + 3, mask, negative_zero); \
    }                                                     \
    SUM(bank);                                            \
    break;                                                \
  }                                                       \
  advance = (long)min(job->depth, terms_left);            \
  terms_left -= advance;                                  \
  a += advance * job->rows.term_step;                     \
  b += advance * job->columns.term_step;                  \
  LOAD_STEP(other, 0);                                    \
  SUM(bank)

#define FINISH() (is_plain ? store_directly(&tiles) : finish(job, &tiles))

/// With `is_plain`, nothing here takes the job's address, so it can stay in the hart's registers.
INLINE void multiply(struct job* job, int is_plain) {
  SET_TYPES("m0, m1, m2, m3, m4, m5, m6, m7", job->family->input_type);
  if (job->mask) LOAD_MASK(mask, negative_zero);
  const struct lines row_lines =
      is_plain ? (struct lines){job->rows.lane_step, 0} : lines_of(job, &job->rows);
  const struct lines column_lines =
      is_plain ? (struct lines){job->columns.term_step, 1} : lines_of(job, &job->columns);
  struct tiles tiles;
  tiles.at[0] = 0;
  tiles.lines = lines_of_c(job);
  tiles.thin = 0;

  struct pair columns = first_pair(&job->columns, job->c.at, job->c.column_step, job->tile);
  do {
    struct pair rows = first_pair(&job->rows, columns.c, job->c.row_step, job->tile);
    const int wide = columns.second != 0;
    int has_columns = 0;
    do {
      // These loads go ahead of the stores of the block before, which wait for the array. Only a
      // product of one step can need staging.
      const int tall = rows.second != 0;
      char *a = rows.at, *b = columns.at;
      LOAD_STEP(0, !is_plain && job->may_stage);
      if (tiles.at[0]) FINISH();
      tiles.at[0] = rows.c;
      tiles.at[1] = tall ? rows.c + rows.c_second : 0;
      tiles.at[2] = wide ? rows.c + columns.c_second : 0;
      tiles.at[3] = tall && wide ? rows.c + rows.c_second + columns.c_second : 0;
      if (!job->reads_c || job->has_alpha) {
        EACH_OF_FOUR(CLEAR);
      } else {
        is_plain ? seed_directly(&tiles) : ame_ops_seed(job, &tiles);
      }
      long advance;
      for (ame_size terms_left = last_step_of(job);;) {
        STEP(0, bank_size);
        STEP(bank_size, 0);
      }
      has_columns = job->k <= 2 * job->depth;  // Then the two banks hold them all.
    } while (next_pair(&rows, job->rows.lane_step, job->c.row_step, (long)job->tile));
  } while (next_pair(&columns, job->columns.lane_step, job->c.column_step, (long)job->tile));
  FINISH();
}

void ame_ops_multiply_blocks(struct job* job) { multiply(job, 0); }

void ame_ops_multiply_plain_blocks(const struct call* call, ame_size tile,
                                   const struct staging* staging) {
  struct job job;
  describe(&job, call, tile);
  job.mask = make_mask(&job, staging->c);
  multiply(&job, 1);
}
