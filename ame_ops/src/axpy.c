// The kernel for a long C with few rows and few terms, whose tiles would each take many transfers.
// It leaves the array idle. A register holds T * T neighbours from one row of B or C, and the lanes
// add an element of A times such a run of B to a run of C: the same fused terms, in the same order.
#include "job.h"

// Two banks of sums take turns. A run of packed inputs gives two or four registers of sums, so a
// bank has four rows of C, two or one.
enum { bank_size = 4, runs_of_b = 8 };

/// For each register of a bank: its place in C, and the row of A if it starts a run. Or null.
struct bank {
  char* c[bank_size];
  const char* a[bank_size];
};

INLINE unsigned long element(const char* at, int bytes) {
  typedef __UINT32_TYPE__ __attribute__((may_alias)) word;
  typedef __UINT16_TYPE__ __attribute__((may_alias)) half;
  return bytes == 4 ? *(const word*)at : bytes == 2 ? *(const half*)at : (unsigned char)*at;
}

INLINE void locate(const struct job* job, struct bank* bank, ame_size row, ame_size column,
                   int bytes) {
  const int pack = unit_bytes / bytes;
  for (int i = 0; i < bank_size; ++i) {
    const ame_size own_row = row + i / pack;
    const int is_real = own_row < job->rows.lanes;
    bank->c[i] = is_real ? tile_of_c(job, own_row, column + i % pack * job->tile * job->tile) : 0;
    bank->a[i] = is_real && i % pack == 0 ? tile_of(&job->rows, own_row, 0) : 0;
  }
}

#define EACH_REGISTER(ACTION, first) \
  ACTION((first) + 0, 0)             \
  ACTION((first) + 1, 1)             \
  ACTION((first) + 2, 2)             \
  ACTION((first) + 3, 3)

/// Setting a type clears the register.
#define CLEAR_SUMS(reg, i) SET_TYPE(reg, job->family->output_type);
#define LOAD_SUMS(reg, i) \
  if (now.c[i]) ZTT("mls.rm m%0, %1", "i"(reg), "r"(now.c[i]));
#define SCALE_SUMS(reg, i) \
  if (now.c[i]) WITH_SCALAR("mmul.ew.x", reg, job->beta, reg);
#define STORE_SUMS(reg, i) \
  if (before.c[i]) ZTT("mss.rm m%0, %1", "i"(reg), "r"(before.c[i]));

#define ADD_PRODUCT(first, i, run) \
  if (now.a[i]) WITH_SCALAR("mmulacc.ew.x", (first) + (i), element(now.a[i] + offset, bytes), run)
#define ADD_TERM(first, run)                     \
  if (terms_left > 0) {                          \
    ZTT("mls.rm m%0, %1", "i"(run), "r"(b));     \
    ADD_PRODUCT(first, 0, run);                  \
    ADD_PRODUCT(first, 1, run);                  \
    ADD_PRODUCT(first, 2, run);                  \
    ADD_PRODUCT(first, 3, run);                  \
    --terms_left, b += b_step, offset += a_step; \
  }

/// The registers become beta C.
#define SEED(first)                            \
  if (job->reads_c) {                          \
    EACH_REGISTER(LOAD_SUMS, first)            \
  } else {                                     \
    EACH_REGISTER(CLEAR_SUMS, first)           \
  }                                            \
  if (job->has_beta) {                         \
    SET_SCALAR_TYPE(job->family->output_type); \
    EACH_REGISTER(SCALE_SUMS, first)           \
  }
#define APPLY_ALPHA(reg, i)                                   \
  if (now.c[i]) {                                             \
    WITH_SCALAR("mmulacc.ew.x", sums + (i), job->alpha, reg); \
    ZTT("mmov.m.m m%0, m%1", "i"(reg), "i"(sums + (i)));      \
  }

/// The last run of a row moves back over the one before, so that one is stored only after this one
/// is seeded.
#define SUM_BANK(first, other)                                      \
  locate(job, &now, row, column, bytes);                            \
  if (job->has_alpha) {                                             \
    EACH_REGISTER(CLEAR_SUMS, first)                                \
    SEED(sums)                                                      \
  } else {                                                          \
    SEED(first)                                                     \
  }                                                                 \
  SET_SCALAR_TYPE(job->family->input_type);                         \
  b = tile_of(&job->columns, column, 0), offset = 0;                \
  for (ame_size terms_left = job->k; terms_left > 0;) {             \
    const int is_first = terms_left == job->k;                      \
    ADD_TERM(first, runs_of_b + 0)                                  \
    ADD_TERM(first, runs_of_b + 1)                                  \
    ADD_TERM(first, runs_of_b + 2)                                  \
    ADD_TERM(first, runs_of_b + 3)                                  \
    if (is_first && (row > 0 || column > 0)) {                      \
      EACH_REGISTER(STORE_SUMS, other)                              \
    }                                                               \
  }                                                                 \
  if (job->has_alpha) {                                             \
    SET_SCALAR_TYPE(job->family->output_type);                      \
    EACH_REGISTER(APPLY_ALPHA, first)                               \
  }                                                                 \
  for (int i = 0; i < bank_size; ++i) before.c[i] = now.c[i];       \
  row += column == last_run ? bytes : 0;                            \
  column = column == last_run ? 0 : min(column + length, last_run); \
  if (row >= job->rows.lanes) {                                     \
    EACH_REGISTER(STORE_SUMS, first)                                \
    return;                                                         \
  }

/// A bank has as many rows as an input has `bytes`.
INLINE void multiply(const struct job* job, int bytes) {
  const ame_size length = job->tile * job->depth, last_run = job->columns.lanes - length;
  const long a_step = job->rows.term_step, b_step = job->columns.term_step;
  struct bank now, before;
  const char* b;
  long offset;
  for (ame_size row = 0, column = 0;;) {
    SUM_BANK(0, bank_size)
    SUM_BANK(bank_size, 0)
  }
}

void ame_ops_multiply_axpy(const struct job* job) {
  SET_TYPES("m0, m1, m2, m3, m4, m5, m6, m7", job->family->output_type);
  SET_TYPES("m8, m9, m10, m11", job->family->input_type);
  if (job->input_bytes == 4) {
    multiply(job, 4);
  } else if (job->input_bytes == 2) {
    multiply(job, 2);
  } else {
    multiply(job, 1);
  }
}
