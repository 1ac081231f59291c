// The schedule of blocks.c, for a plain call with no tails. A small product is over in a thousand
// cycles, and each line of stack that the hart touches first costs it twenty. So this makes no job,
// and reads the call again rather than keep more than the hart's scratch registers hold.
#include "job.h"

/// Hides a value from the optimiser, which would otherwise trade registers for arithmetic.
#define OPAQUE(value) __asm__ volatile("" : "+r"(value))

#define LOAD_STEP(bank)                                                    \
  LOAD((bank) + 0, 0, ((struct view){a, a_pitch}));                        \
  if (!has_b) LOAD((bank) + 2, 1, ((struct view){b, b_pitch}));            \
  OPAQUE(tile);                                                            \
  LOAD((bank) + 1, 0, ((struct view){a + (long)tile * a_pitch, a_pitch})); \
  if (!has_b) LOAD((bank) + 3, 1, ((struct view){b + tile * call->family->input_bytes, b_pitch}))
#define SUM(bank)                      \
  MULTIPLY(0, (bank) + 0, (bank) + 2); \
  MULTIPLY(1, (bank) + 1, (bank) + 2); \
  MULTIPLY(2, (bank) + 0, (bank) + 3); \
  MULTIPLY(3, (bank) + 1, (bank) + 3)
#define STEP(bank, other)             \
  a += unit_bytes * tile;             \
  if (a == a_end) {                   \
    SUM(bank);                        \
    break;                            \
  }                                   \
  b += unit_bytes * tile * call->ldb; \
  LOAD_STEP(other);                   \
  SUM(bank)

INLINE struct view tile_of_block(const struct call* call, char* c, ame_size tile, int acc) {
  const ame_size pitch = unit_bytes * call->ldc;
  return (struct view){c + tile * (acc % 2 * pitch + acc / 2 * unit_bytes), (long)pitch};
}

#define SEED(acc)                                           \
  LOAD(sums + (acc), 0, tile_of_block(call, c, tile, acc)); \
  TO_ACCUMULATOR(acc, sums + (acc))
#define STORE_SUM(acc)                 \
  FROM_ACCUMULATOR(sums + (acc), acc); \
  STORE(sums + (acc), 0, tile_of_block(call, c, tile, acc))

void ame_ops_multiply_even_blocks(const struct call* call, ame_size tile) {
  SET_TYPES("m0, m1, m2, m3, m4, m5, m6, m7", call->family->input_type);
  char* c = 0;
  for (ame_size row = 0, column = 0;;) {
    const ame_size size = call->family->input_bytes, bytes = call->k * size;
    const long a_pitch = (long)(call->lda * size), b_pitch = (long)(call->ldb * size);
    const int has_b = row > 0 && bytes <= 2 * unit_bytes * tile;
    char *a = (char*)call->a + (long)row * a_pitch, *b = (char*)call->b + column * size;
    char* const a_end = a + bytes;
    if (column < call->n) {
      LOAD_STEP(0);
    }
    if (c) {
      EACH_OF_FOUR(STORE_SUM);
      if (column == call->n) return;
    } else {
      SET_TYPES("m12, m13, m14, m15", call->family->output_type);
    }
    SET_ACCUMULATOR_TYPES(call->family->output_type);
    c = (char*)call->c + (row * call->ldc + column) * unit_bytes;
    if (call->accumulate) {
      EACH_OF_FOUR(SEED);
    }
    for (;;) {
      STEP(0, 4);
      STEP(4, 0);
    }
    row += 2 * tile;
    if (row == call->m) row = 0, column += 2 * tile;
  }
}
