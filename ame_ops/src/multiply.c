// Chooses the kernel for a checked call.
#include "describe.h"
#include "thin.h"

/// Panels need a few tiles to stream, and C to carry their sums.
INLINE int suits_panels(const struct job* job) {
  const int streams_staged =
      job->k < job->depth && job->k > 1 && job->rows.term_step != job->input_bytes;
  return job->rows.lanes > 2UL * job->tile && !job->has_alpha && !streams_staged;
}

/// Whether the columns lie side by side in both their operand and C, with at least that many.
INLINE int is_wide(const struct job* job, ame_size lanes) {
  return job->columns.lanes >= lanes && job->columns.lane_step == job->input_bytes &&
         job->c.column_step == unit_bytes;
}

/// With many rows, panels hide the staging. Pieces of B need the register that a thin C does, and a
/// transposed thin A would need a mask.
INLINE int suits_shallow(const struct job* job) {
  const ame_size tile = job->tile, rows = job->rows.lanes;
  if (job->k >= job->depth || !is_wide(job, 2 * job->depth + 4 * tile) || rows > 32 * tile)
    return 0;
  if (rows < tile) return job->k >= tile && job->rows.term_step == job->input_bytes;
  return job->k >= tile || divides(spread_for(job->k, tile), tile, job->columns.term_step);
}

/// About how many transfers' time the other kernels take for a tile of columns, as measured.
INLINE ame_size turns_for_a_tile(const struct job* job) {
  if (job->k >= job->depth) return 11;
  if (!suits_shallow(job)) return 20;
  return job->rows.lanes < job->tile ? 16 : 7;
}

/// The lanes take one such turn for each row and term, and that serves T tiles. A last run that
/// moves back is partly wasted.
INLINE int suits_axpy(const struct job* job) {
  const ame_size length = job->tile * job->depth, lanes = job->columns.lanes;
  if (!is_wide(job, length)) return 0;
  const ame_size work = job->rows.lanes * job->k;
  return work + (lanes & (length - 1) ? work / (lanes / length) : 0) <=
         turns_for_a_tile(job) * job->tile;
}

INLINE int suits_vector(const struct job* job) {
  return job->rows.lanes == 1 && job->rows.term_step == job->input_bytes &&
         job->c.column_step == unit_bytes && job->columns.lanes > job->tile && job->k >= job->depth;
}

/// A transposing load of a packed type moves short lines, each of which takes a turn on the bus.
INLINE int is_costly(const struct job* job, const struct operand* operand) {
  return job->input_bytes != unit_bytes && operand->term_step != job->input_bytes;
}

#define SWAP(a, b)               \
  do {                           \
    const __typeof__(a) was = a; \
    (a) = b;                     \
    (b) = was;                   \
  } while (0)

INLINE void swap_operands(struct job* job) {
  SWAP(job->rows.at, job->columns.at);
  SWAP(job->rows.lanes, job->columns.lanes);
  SWAP(job->rows.lane_step, job->columns.lane_step);
  SWAP(job->rows.term_step, job->columns.term_step);
  SWAP(job->c.row_step, job->c.column_step);
}

INLINE void extend(struct job* job, const struct extension* extension) {
  const __UINT32_TYPE__ one = is_float(job->family) ? float_one : 1;
  job->alpha = extension->alpha;
  job->beta = extension->beta;
  job->has_alpha = job->alpha != one;
  job->has_beta = job->reads_c && job->beta != one;
  if (extension->transpose_a) SWAP(job->rows.lane_step, job->rows.term_step);
  if (extension->transpose_b) SWAP(job->columns.lane_step, job->columns.term_step);
  // A negative increment starts at the far end.
  if (extension->reverse_x) {
    job->columns.at = tile_of(&job->columns, 0, job->k - 1);
    job->columns.term_step = -job->columns.term_step;
  }
  if (extension->reverse_y) {
    job->c.at = tile_of_c(job, job->rows.lanes - 1, 0);
    job->c.row_step = -job->c.row_step;
  }
}

INLINE void multiply_whole(struct job* job) {
  (suits_panels(job) ? ame_ops_multiply_panels : ame_ops_multiply_blocks)(job);
}

/// Returns whether any columns are left. They are then the job's, and are a tile at least.
INLINE int multiply_most_as_shallow(struct job* job, const struct staging* staging) {
  const ame_size odd = job->columns.lanes & (job->depth - 1);
  const ame_size left = odd == 0 || odd >= job->tile ? odd : odd + job->depth;
  const ame_size taken = job->columns.lanes - left;
  ame_ops_prepare_staging(job, staging->a, staging->b, staging->c);
  ame_ops_multiply_shallow(job, taken);
  if (left == 0) return 0;
  job->columns.at = tile_of(&job->columns, taken, 0);
  job->c.at = tile_of_c(job, 0, taken);
  job->columns.lanes = left;
  job->mask = make_mask(job, staging->c);
  SET_TYPES("m14, m15", job->family->output_type);  // A thin C kept its masks there.
  return 1;
}

/// Some matrix is smaller than a tile.
static __attribute__((noinline)) void multiply_small(struct job* job,
                                                     const struct staging* staging) {
  if (suits_vector(job)) {
    ame_ops_multiply_vector(job, staging->a);
  } else if (suits_axpy(job)) {
    ame_ops_multiply_axpy(job);
  } else if (!suits_shallow(job) || multiply_most_as_shallow(job, staging)) {
    ame_ops_prepare_staging(job, staging->a, staging->b, staging->c);
    job->rows.lanes < job->tile ? ame_ops_multiply_strips(job) : multiply_whole(job);
  }
}

void ame_ops_multiply_extended(const struct call* call, ame_size tile,
                               const struct staging* staging) {
  struct job job;
  describe(&job, call, tile);
  job.mask = make_mask(&job, staging->c);
  if (call->extension) extend(&job, call->extension);

  // Strips take their rows from the thinner operand. Panels stream their rows, so those are the
  // cheaper to load, or else the more.
  const ame_size m = call->m, n = call->n;
  const int is_thin = m < tile || n < tile, is_shallow = job.k < job.depth;
  const int a_is_costly = is_costly(&job, &job.rows), b_is_costly = is_costly(&job, &job.columns);
  if (is_thin ? n < m : a_is_costly != b_is_costly ? a_is_costly : n > m && !is_shallow)
    swap_operands(&job);

  job.may_stage = is_thin || is_shallow;
  if (job.may_stage) {
    multiply_small(&job, staging);
  } else {
    multiply_whole(&job);
  }
}

/// Blocks keep the bus and the array equally busy with 32 bits. With fewer, they must be able to
/// hold on to B, or have too few rows to use it again.
INLINE int suits_blocks(ame_size m, ame_size tile, ame_size size, ame_size bytes) {
  const int holds_b = bytes <= 2 * unit_bytes * tile;
  return size == unit_bytes ? m <= 4 * tile || !holds_b : m <= (holds_b ? 8 : 2) * tile;
}

REPLACEABLE void ame_ops_multiply(const struct call* call, ame_size tile,
                                  const struct staging* staging) {
  const ame_size m = call->m, n = call->n, size = call->family->input_bytes;
  const ame_size bytes = call->k * size, line = unit_bytes * tile;
  const int has_tails = (((m | n) & (2 * tile - 1)) | (bytes & (line - 1))) != 0;
  // NOLINTNEXTLINE(bugprone-branch-clone): this order takes the hart the fewest cycles.
  if (!suits_blocks(m, tile, size, bytes)) {
    ame_ops_multiply_extended(call, tile, staging);
  } else if (!has_tails) {
    ame_ops_multiply_even_blocks(call, tile);
  } else if (m >= tile && n >= tile && bytes >= line) {
    ame_ops_multiply_plain_blocks(call, tile, staging);
  } else {
    ame_ops_multiply_extended(call, tile, staging);
  }
}
