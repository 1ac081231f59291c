// How sums start from C and end in it, with alpha and beta.
#pragma once

#include "job.h"

struct thin;

/// Up to four tiles of C, one for each accumulator, or null.
struct tiles {
  char* at[4];
  struct lines lines;
  const struct thin* thin;  ///< Null where one transfer of those lines moves a tile.
};

/// Both use the registers from `sums` on.
void ame_ops_seed(const struct job* job, const struct tiles* tiles);
void ame_ops_finish(const struct job* job, const struct tiles* tiles);

/// These spare the commonest case a call.
INLINE void seed(const struct job* job, const struct tiles* tiles) {
  if (job->reads_c && !job->has_alpha) {
    ame_ops_seed(job, tiles);
  } else {
    SET_ACCUMULATOR_TYPES(job->family->output_type);
  }
}

#define STORE_DIRECTLY(acc)                           \
  if (tiles->at[acc]) {                               \
    FROM_ACCUMULATOR(sums + (acc), acc);              \
    STORE_LINES(sums + (acc), lines, tiles->at[acc]); \
  }

#define LOAD_DIRECTLY(acc)                                  \
  if (tiles->at[acc]) {                                     \
    LOAD_LINES(sums + (acc), tiles->lines, tiles->at[acc]); \
    TO_ACCUMULATOR(acc, sums + (acc));                      \
  }

INLINE void seed_directly(const struct tiles* tiles) { EACH_OF_FOUR(LOAD_DIRECTLY); }

INLINE void store_directly(const struct tiles* tiles) {
  const struct lines lines = tiles->lines;
  EACH_OF_FOUR(STORE_DIRECTLY);
}

INLINE void finish(const struct job* job, const struct tiles* tiles) {
  if (job->has_alpha || tiles->thin) {
    ame_ops_finish(job, tiles);
  } else {
    store_directly(tiles);
  }
}
