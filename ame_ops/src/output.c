#include "output.h"

#include "thin.h"

#define LOAD_OVERRUNNING(reg, tile)           \
  LOAD(reg, 1, ((struct view){tile, pitch})); \
  if (masks) ELEMENTWISE("mcmovge.ew", reg, output_mask, output_nans)
#define STORE_OVERRUNNING(acc)             \
  FROM_ACCUMULATOR(sums + (acc) % 2, acc); \
  STORE(sums + (acc) % 2, 1, ((struct view){tiles->at[acc], pitch}))

/// The register `sums` becomes beta C.
static void load_scaled(const struct job* job, const struct tiles* tiles, char* tile) {
  if (!tiles->thin) {
    LOAD_LINES(sums, tiles->lines, tile);
  } else if (overruns(tiles->thin, tiles->thin->load, tile)) {
    const long pitch = job->c.column_step;
    const int masks = is_float(job->family);
    LOAD_OVERRUNNING(sums, tile);
  } else {
    ame_ops_load_thin_output(job, tiles->thin, tile);
  }
  if (job->has_beta) {
    SET_SCALAR_TYPE(job->family->output_type);
    WITH_SCALAR("mmul.ew.x", sums, job->beta, sums);
  }
}

/// Whether there are four tiles, which all take that route by overrunning. Most strips of a tall C
/// are so, and have few products to hide the hart's work behind.
INLINE int all_overrun(const struct tiles* tiles, enum route route) {
  return tiles->at[3] && overruns(tiles->thin, route, tiles->at[3]);
}

#define SEED_OVERRUNNING(acc)                         \
  LOAD_OVERRUNNING(sums + (acc) % 2, tiles->at[acc]); \
  TO_ACCUMULATOR(acc, sums + (acc) % 2)
#define SEED_SCALED(acc)                     \
  if (tiles->at[acc]) {                      \
    load_scaled(job, tiles, tiles->at[acc]); \
    TO_ACCUMULATOR(acc, sums);               \
  }

static __attribute__((noinline)) void seed_scaled(const struct job* job,
                                                  const struct tiles* tiles) {
  EACH_OF_FOUR(SEED_SCALED);
}

void ame_ops_seed(const struct job* job, const struct tiles* tiles) {
  if (!job->has_beta && !tiles->thin) {
    seed_directly(tiles);
  } else if (!job->has_beta && all_overrun(tiles, tiles->thin->load)) {
    const long pitch = job->c.column_step;
    const int masks = is_float(job->family);
    EACH_OF_FOUR(SEED_OVERRUNNING);
  } else {
    seed_scaled(job, tiles);
  }
}

/// The accumulator becomes alpha times its sum, plus beta C.
#define APPLY_ALPHA(acc)                                  \
  if (tiles->at[acc]) {                                   \
    if (job->reads_c) {                                   \
      load_scaled(job, tiles, tiles->at[acc]);            \
    } else {                                              \
      ZTT("mzero.2d.m m%0", "i"(sums));                   \
    }                                                     \
    FROM_ACCUMULATOR(spare, acc);                         \
    SET_SCALAR_TYPE(job->family->output_type);            \
    WITH_SCALAR("mmulacc.ew.x", sums, job->alpha, spare); \
    TO_ACCUMULATOR(acc, sums);                            \
  }
#define STORE_THIN(acc)                                     \
  if (!tiles->at[acc]) {                                    \
  } else if (overruns(thin, thin->store, tiles->at[acc])) { \
    STORE_OVERRUNNING(acc);                                 \
  } else {                                                  \
    FROM_ACCUMULATOR(sums, acc);                            \
    ame_ops_store_thin_output(job, thin, tiles->at[acc]);   \
  }

/// A line that overruns spoils those after it, which are stored later. The strip's last one reaches
/// the next strip, whose old words are put back if they are still needed.
INLINE void store_thin(const struct job* job, const struct tiles* tiles, int is_usual) {
  const struct thin* thin = tiles->thin;
  const long pitch = job->c.column_step;
  char* last = tiles->at[is_usual ? 3 : 0];
  for (int i = 1; i < 4 && !is_usual; ++i) last = tiles->at[i] ? tiles->at[i] : last;
  const int restores = job->reads_c && (is_usual || overruns(thin, thin->store, last));
  const struct view beyond = {last + (restores ? job->tile * pitch : 0), 0};
  if (restores) {
    SET_TYPE(piece, job->family->output_type);
    LOAD(piece, 0, beyond);
  }
  if (is_usual) {
    EACH_OF_FOUR(STORE_OVERRUNNING);
  } else {
    EACH_OF_FOUR(STORE_THIN);
  }
  if (restores) {
    STORE(piece, 0, beyond);
    SET_TYPE(piece, job->family->input_type);
  }
}

static __attribute__((noinline)) void finish_any(const struct job* job, const struct tiles* tiles) {
  // Tiles may overlap, so each reads C before any is stored.
  if (job->has_alpha) {
    EACH_OF_FOUR(APPLY_ALPHA);
  }
  if (tiles->thin) {
    store_thin(job, tiles, 0);
  } else {
    store_directly(tiles);
  }
}

void ame_ops_finish(const struct job* job, const struct tiles* tiles) {
  if (!job->has_alpha && tiles->thin && all_overrun(tiles, tiles->thin->store)) {
    store_thin(job, tiles, 1);
  } else {
    finish_any(job, tiles);
  }
}
