// The kernels. One body serves every family, since datatypes are run-time state of the unit.
//
// A tile of A is `tile` rows of `depth` terms, and one of B is `depth` terms of `tile` columns. B
// is loaded transposed, so that both come straight from their matrices, and both have k along the
// row.
//
// Tails need no copying. The last tile of each axis moves back until it ends with the matrix:
//  - In m and n it shares a block with its neighbour. Both are seeded before either is stored, so
//    they compute the same words and flags where they overlap.
//  - In k, a mask turns the terms that were already summed into (+0) * (-0). Adding that product
//    changes no sum, not even the sign of a zero.
// Only a matrix that is smaller than its tile is staged in the workspace. There the unused lanes
// hold quiet NaNs, which raise no flag whatever they meet.
#include "call.h"
#include "ztt.h"

#define INLINE static inline __attribute__((always_inline))

// M registers. While one bank is multiplied, the other is loaded.
enum {
  bank_size = 5,  // GEMM: A in 0 and 1, B in 2 and 3. GEMV: A in 0 to 3, x in 4.
  mask = 10,
  negative_zero = 11,
  sums = 12,  // 12 to 15 carry C to and from the four accumulators.
};

/// Rows in memory, `pitch` bytes apart.
struct view {
  char* at;
  ame_size pitch;
};

struct matrix {
  struct view view;
  ame_uintptr staged_from;  ///< A tile that starts here or later reaches past the matrix.
  struct view stage;
  ame_size rows, row_bytes;  ///< The part of a staged tile that is real.
};

struct job {
  struct matrix a, b, c;
  ame_size m, n, tile;
  ame_size input_bytes, depth;
  ame_size last_step;  ///< The k at which the last step starts.
  int masked, accumulate;
};

/// The tiles that are summed side by side: the first row and column of each.
struct block {
  ame_size rows[4], columns[2];
};

INLINE ame_size min(ame_size a, ame_size b) { return a < b ? a : b; }

/// Where the last `length` of `total` start.
INLINE ame_size last_start(ame_size total, ame_size length) { return total - min(total, length); }

#define COPY_ROWS(type)                                                                         \
  for (; rows > 0; --rows, to.at += to.pitch, from.at += from.pitch) {                          \
    _Pragma("clang loop unroll_count(4)") for (ame_size i = 0; i < bytes / sizeof(type); ++i) { \
      typedef __typeof__(type) __attribute__((may_alias)) chunk;                                \
      ((chunk*)to.at)[i] = ((const chunk*)from.at)[i];                                          \
    }                                                                                           \
  }

static void copy(struct view to, struct view from, ame_size rows, ame_size bytes) {
  const ame_uintptr all = (ame_uintptr)to.at | (ame_uintptr)from.at | to.pitch | from.pitch | bytes;
  if (all % sizeof(long) == 0) {
    COPY_ROWS(long)
  } else if (all % sizeof(int) == 0) {
    COPY_ROWS(int)
  } else if (all % sizeof(short) == 0) {
    COPY_ROWS(short)
  } else {
    COPY_ROWS(char)
  }
}

INLINE struct view tile_at(const struct matrix* matrix, ame_size row, ame_size byte) {
  return (struct view){matrix->view.at + row * matrix->view.pitch + byte, matrix->view.pitch};
}

INLINE int is_staged(const struct matrix* matrix, struct view tile) {
  return __builtin_expect((ame_uintptr)tile.at >= matrix->staged_from, 0);
}

/// Where the unit can load that tile from.
INLINE struct view readable(const struct matrix* matrix, ame_size row, ame_size byte) {
  const struct view tile = tile_at(matrix, row, byte);
  if (!is_staged(matrix, tile)) return tile;
  copy(matrix->stage, tile, matrix->rows, matrix->row_bytes);
  return matrix->stage;
}

// Register numbers must be constants at any optimisation level, so these are macros.
#define TRANSFER(mnemonic, reg, place)                                         \
  do {                                                                         \
    const struct view where = place;                                           \
    ZTT(mnemonic " m%0, (%1), %2", "i"(reg), "r"(where.at), "r"(where.pitch)); \
  } while (0)
#define SET_TYPE(reg, type) ZTT("msettyp m%0, %1", "i"(reg), "r"(type))
#define LOAD_A(reg, i, k) \
  TRANSFER("mls.st", reg, readable(&job->a, block->rows[i], (k) * job->input_bytes))
#define LOAD_B(reg, j, k) \
  TRANSFER("mls.tst", reg, readable(&job->b, k, block->columns[j] * job->input_bytes))
#define MASK_A(reg) ZTT("mselge.ew m%0, m%1, m%0", "i"(reg), "i"(mask))
#define MASK_B(reg) ZTT("mcmovlt.ew m%0, m%1, m%2", "i"(reg), "i"(mask), "i"(negative_zero))
#define MULTIPLY(acc, a, b) ZTT("mmulbtacc.2d acc%0, m%1, m%2", "i"(acc), "i"(a), "i"(b))

#define SEED(acc, mnemonic, place)                             \
  do {                                                         \
    if (job->accumulate) {                                     \
      TRANSFER(mnemonic, sums + (acc), place);                 \
      ZTT("mmov.a.m acc%0, m%1", "i"(acc), "i"(sums + (acc))); \
    } else {                                                   \
      ZTT("mzero.2d.acc acc%0", "i"(acc));                     \
    }                                                          \
  } while (0)

#define STORE(acc, mnemonic, place)                            \
  do {                                                         \
    const struct view tile = place;                            \
    ZTT("mmov.m.a m%0, acc%1", "i"(sums + (acc)), "i"(acc));   \
    if (is_staged(&job->c, tile)) {                            \
      TRANSFER(mnemonic, sums + (acc), job->c.stage);          \
      copy(tile, job->c.stage, job->c.rows, job->c.row_bytes); \
    } else {                                                   \
      TRANSFER(mnemonic, sums + (acc), tile);                  \
    }                                                          \
  } while (0)

/// Sums over all of k, with each step's loads ahead of the multiplies of the step before.
#define FOR_EACH_STEP(LOAD, MASK, SUM)  \
  LOAD(0, 0);                           \
  for (ame_size k = 0;;) {              \
    STEP(LOAD, MASK, SUM, 0, bank_size) \
    STEP(LOAD, MASK, SUM, bank_size, 0) \
  }
#define STEP(LOAD, MASK, SUM, bank, other_bank) \
  if (k == job->last_step) {                    \
    if (job->masked) {                          \
      MASK(bank);                               \
    }                                           \
    SUM(bank);                                  \
    break;                                      \
  }                                             \
  k = min(k + job->depth, job->last_step);      \
  LOAD(other_bank, k);                          \
  SUM(bank);

#define GEMM_LOAD(bank, k)                    \
  LOAD_A((bank) + 0, 0, k);                   \
  if (!b_is_loaded) LOAD_B((bank) + 2, 0, k); \
  if (tall) LOAD_A((bank) + 1, 1, k);         \
  if (wide && !b_is_loaded) LOAD_B((bank) + 3, 1, k)
#define GEMM_MASK(bank)         \
  MASK_A((bank) + 0);           \
  MASK_B((bank) + 2);           \
  if (tall) MASK_A((bank) + 1); \
  if (wide) MASK_B((bank) + 3)
#define GEMM_SUM(bank)                           \
  MULTIPLY(0, (bank) + 0, (bank) + 2);           \
  if (tall) MULTIPLY(1, (bank) + 1, (bank) + 2); \
  if (wide) MULTIPLY(2, (bank) + 0, (bank) + 3); \
  if (tall && wide) MULTIPLY(3, (bank) + 1, (bank) + 3)
#define GEMM_OUTPUTS(ACTION, mnemonic, locate)                                                    \
  ACTION(0, mnemonic, locate(&job->c, block->rows[0], block->columns[0] * unit_bytes));           \
  if (tall) ACTION(1, mnemonic, locate(&job->c, block->rows[1], block->columns[0] * unit_bytes)); \
  if (wide) ACTION(2, mnemonic, locate(&job->c, block->rows[0], block->columns[1] * unit_bytes)); \
  if (tall && wide)                                                                               \
  ACTION(3, mnemonic, locate(&job->c, block->rows[1], block->columns[1] * unit_bytes))

/// Up to 2 x 2 tiles of C, so that each tile that is loaded is multiplied twice.
INLINE void gemm_block(const struct job* job, const struct block* block, int tall, int wide,
                       int b_is_loaded) {
  GEMM_OUTPUTS(SEED, "mls.st", readable);
  FOR_EACH_STEP(GEMM_LOAD, GEMM_MASK, GEMM_SUM)
  GEMM_OUTPUTS(STORE, "mss.st", tile_at);
}

// x and y are each a matrix of one row. With a pitch of 0, x fills every row of its register, and y
// every column.
#define EACH_OF_HEIGHT(ACTION, ...)       \
  ACTION(0, __VA_ARGS__);                 \
  if (height > 1) ACTION(1, __VA_ARGS__); \
  if (height > 2) ACTION(2, __VA_ARGS__); \
  if (height > 3) ACTION(3, __VA_ARGS__)
#define GEMV_LOAD_A(i, bank, k) LOAD_A((bank) + (i), i, k)
#define GEMV_MASK_A(i, bank) MASK_A((bank) + (i))
#define GEMV_MULTIPLY(i, bank) MULTIPLY(i, (bank) + (i), (bank) + 4)
#define GEMV_OUTPUT(i, ACTION, mnemonic, locate) \
  ACTION(i, mnemonic, locate(&job->c, 0, block->rows[i] * unit_bytes))
#define GEMV_LOAD(bank, k)                                                      \
  TRANSFER("mls.st", (bank) + 4, readable(&job->b, 0, (k) * job->input_bytes)); \
  EACH_OF_HEIGHT(GEMV_LOAD_A, bank, k)
#define GEMV_MASK(bank) \
  MASK_B((bank) + 4);   \
  EACH_OF_HEIGHT(GEMV_MASK_A, bank)
#define GEMV_SUM(bank) EACH_OF_HEIGHT(GEMV_MULTIPLY, bank)

/// Up to four tiles of y, which share each load of x.
INLINE void gemv_block(const struct job* job, const struct block* block, ame_size height) {
  EACH_OF_HEIGHT(GEMV_OUTPUT, SEED, "mls.tst", readable);
  FOR_EACH_STEP(GEMV_LOAD, GEMV_MASK, GEMV_SUM)
  EACH_OF_HEIGHT(GEMV_OUTPUT, STORE, "mss.tst", tile_at);
}

/// Takes the next tiles of an axis, from `*at` on, and returns their number. Only the first group
/// may be short, so that the last tile is never parted from its neighbour.
INLINE ame_size take_tiles(ame_size* starts, ame_size most, ame_size* at, ame_size total,
                           ame_size tile) {
  const ame_size count = ((total - *at - 1) >> __builtin_ctzl(tile)) % most + 1;
  for (ame_size i = 0; i < most; ++i) starts[i] = min(*at + i * tile, last_start(total, tile));
  *at += count * tile;
  return count;
}

INLINE void gemm(const struct job* job) {
  struct block block;
  for (ame_size column = 0; column < job->n;) {
    const int wide = take_tiles(block.columns, 2, &column, job->n, job->tile) == 2;
    for (ame_size row = 0; row < job->m;) {
      const int b_is_loaded = row > 0 && job->last_step == 0;
      const int tall = take_tiles(block.rows, 2, &row, job->m, job->tile) == 2;
      gemm_block(job, &block, tall, wide, b_is_loaded);
    }
  }
}

INLINE void gemv(const struct job* job) {
  struct block block;
  for (ame_size row = 0; row < job->m;) {
    gemv_block(job, &block, take_tiles(block.rows, 4, &row, job->m, job->tile));
  }
}

/// `rows` by `row_bytes` of memory, to be taken in tiles of `tile_rows` by `tile_bytes`. A single
/// row stands for all the rows of a tile.
INLINE struct matrix describe(const void* at, ame_size rows, ame_size row_bytes, ame_size pitch,
                              ame_size tile_rows, ame_size tile_bytes, char* stage) {
  const int fits = (rows == 1 || rows >= tile_rows) && row_bytes >= tile_bytes;
  return (struct matrix){{(char*)at, rows == 1 ? 0 : pitch},
                         fits ? __UINTPTR_MAX__ : 0,
                         {stage, rows == 1 ? 0 : tile_bytes},
                         min(rows, tile_rows),
                         min(row_bytes, tile_bytes)};
}

/// Lanes past the end of k are masked, so rows of A that are too short may still be loaded in
/// place, as long as the load stays within A's span.
INLINE void allow_overreach(struct matrix* a, ame_size rows, ame_size tile) {
  const ame_size tile_bytes = unit_bytes * tile;
  if (rows < tile || a->row_bytes == tile_bytes) return;
  const ame_size reach = (rows - tile) * a->view.pitch + a->row_bytes;
  if (reach >= tile_bytes) a->staged_from = (ame_uintptr)a->view.at + reach - tile_bytes + 1;
}

/// All ones is a quiet NaN in both float formats.
INLINE void fill_stage_with_nans(const struct matrix* matrix) {
  if (matrix->staged_from == __UINTPTR_MAX__) return;
  SET_TYPE(sums, ZTT_INT(32));
  ZTT("mbcast.m.x m%0, %1, %2", "i"(sums), "r"(-1L), "r"(ZTT_INT(32)));
  ZTT("mss.rm m%0, %1", "i"(sums), "r"(matrix->stage.at));
}

/// The mask is negative for the terms of the last step that are not its own.
static void make_mask(const struct family* family, ame_size k, ame_size tile, char* scratch) {
  const ame_size size = family->input_bytes, row_bytes = unit_bytes * tile;
  const ame_size own_bytes = k * size & (row_bytes - 1);
  const ame_size first = k * size < row_bytes ? 0 : row_bytes - own_bytes;
  for (ame_size i = 0; i < row_bytes; ++i) scratch[i] = i - first < own_bytes ? 0 : -1;
  SET_TYPE(mask, ZTT_INT(8 * size));
  TRANSFER("mls.st", mask, ((struct view){scratch, 0}));
  SET_TYPE(negative_zero, family->input_type);
  ZTT("mbcast.m.x m%0, %1, %2", "i"(negative_zero), "r"(family->negative_zero),
      "r"(family->input_type));
}

static void set_types(const struct family* family, int is_gemv) {
  ZTT(".irp reg, m0, m1, m2, m3, m5, m6, m7, m8\n\tmsettyp \\reg, %0\n\t.endr",
      "r"(family->input_type));
  if (is_gemv) ZTT("msettyp m4, %0\n\tmsettyp m9, %0", "r"(family->input_type));
  ZTT(".irp reg, m12, m13, m14, m15\n\tmsettyp \\reg, %0\n\t.endr", "r"(family->output_type));
  ZTT(".irp reg, acc0, acc1, acc2, acc3\n\tasettyp \\reg, %0\n\t.endr", "r"(family->output_type));
}

void ame_ops_multiply(const struct call* call, ame_size tile, const struct staging* staging) {
  const ame_size size = call->family->input_bytes, m = call->m, n = call->n, k = call->k;
  const ame_size row_bytes = unit_bytes * tile, depth = row_bytes / size;
  const int is_gemv = n == 1 && call->ldb == 1 && call->ldc == 1;

  // Field by field, since an unoptimised initialiser calls memset.
  struct job job;
  job.m = m;
  job.n = n;
  job.tile = tile;
  job.input_bytes = size;
  job.depth = depth;
  job.last_step = last_start(k, depth);
  job.masked = (k & (depth - 1)) != 0;
  job.accumulate = call->accumulate;
  job.a = describe(call->a, m, k * size, call->lda * size, tile, row_bytes, staging->a);
  if (is_gemv) {
    job.b = describe(call->b, 1, k * size, 0, tile, row_bytes, staging->b);
    job.c = describe(call->c, 1, m * unit_bytes, 0, tile, row_bytes, staging->c);
  } else {
    job.b = describe(call->b, k, n * size, call->ldb * size, depth, tile * size, staging->b);
    job.c =
        describe(call->c, m, n * unit_bytes, call->ldc * unit_bytes, tile, row_bytes, staging->c);
  }
  allow_overreach(&job.a, m, tile);
  if (job.masked) make_mask(call->family, k, tile, staging->c);
  fill_stage_with_nans(&job.a);
  fill_stage_with_nans(&job.b);
  fill_stage_with_nans(&job.c);
  set_types(call->family, is_gemv);
  if (is_gemv) {
    gemv(&job);
  } else {
    gemm(&job);
  }
}
