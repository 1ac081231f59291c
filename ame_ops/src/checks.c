// The checks of a call. Their order is part of the API: the first that applies decides.
#include "call.h"
#include "ztt.h"

// For unit.h: the numbers of the map that this is compiled for.
#define CSR_SYMBOL(name) \
  __asm__(".weak ame_ops_" #name "\n.set ame_ops_" #name ", \".Lztt csr " #name "\"")
CSR_SYMBOL(amestype);
CSR_SYMBOL(amefflags);

/// No status yet: the call goes on.
enum { undecided = -1 };

struct range {
  ame_uintptr begin, end;
};

/// What is known of a call so far. No later range may overlap one of these.
struct checked {
  struct range ranges[7];
  int count;
  ame_size tile;
};

INLINE int overlaps_any(struct range range, const struct range* others, int count) {
  for (int i = 0; i < count; ++i) {
    if (range.begin < others[i].end && others[i].begin < range.end) return 1;
  }
  return 0;
}

INLINE int make_range(const void* at, ame_size bytes, struct range* range) {
  range->begin = (ame_uintptr)at;
  return !__builtin_add_overflow(range->begin, bytes, &range->end);
}

/// The gaps between rows belong to a matrix. The padding after its last row does not.
INLINE int make_span(const void* at, ame_size rows, ame_size columns, ame_size ld, ame_size size,
                     struct range* span) {
  ame_size length;
  return at && ((ame_uintptr)at & (size - 1)) == 0 && ld >= columns &&
         !__builtin_mul_overflow(rows - 1, ld, &length) &&
         !__builtin_add_overflow(length, columns, &length) &&
         !__builtin_mul_overflow(length, size, &length) && make_range(at, length, span);
}

INLINE int claim(struct checked* checked, const void* at, ame_size bytes) {
  struct range* range = &checked->ranges[checked->count];
  return make_range(at, bytes, range) && !overlaps_any(*range, checked->ranges, checked->count++);
}

static void clear_output(const struct call* call) {
  typedef ame_i32 __attribute__((may_alias)) word;
  for (ame_size row = 0; row < call->m; ++row) {
    for (ame_size column = 0; column < call->n; ++column) {
      ((word*)call->c)[row * call->ldc + column] = 0;
    }
  }
}

INLINE int make_input_span(const void* at, ame_size rows, ame_size columns, int is_transposed,
                           ame_size ld, ame_size size, struct range* span) {
  return make_span(at, is_transposed ? columns : rows, is_transposed ? rows : columns, ld, size,
                   span);
}

/// Everything that comes before the workspace. This finishes a call that has nothing to multiply.
INLINE int begin(const struct call* call, struct checked* checked) {
  if (call->accumulate != 0 && call->accumulate != 1) return AME_OPS_BAD_ARGUMENT;
  const struct extension* extension = call->extension;
  const int transpose_a = extension ? extension->transpose_a : 0;
  const int transpose_b = extension ? extension->transpose_b : 0;
  if ((unsigned)(transpose_a | transpose_b) > 1) return AME_OPS_BAD_ARGUMENT;
  if (call->m == 0 || call->n == 0) return AME_OPS_OK;

  struct range *inputs = checked->ranges, *output = &checked->ranges[2];
  if (!make_span(call->c, call->m, call->n, call->ldc, unit_bytes, output)) {
    return AME_OPS_BAD_ARGUMENT;
  }
  if (call->k == 0) {
    if (!call->accumulate) clear_output(call);
    if (extension) extension->scale(call);
    return AME_OPS_OK;
  }
  const ame_size size = call->family->input_bytes;
  if (!make_input_span(call->a, call->m, call->k, transpose_a, call->lda, size, &inputs[0]) ||
      !make_input_span(call->b, call->k, call->n, transpose_b, call->ldb, size, &inputs[1]) ||
      overlaps_any(*output, inputs, 2)) {
    return AME_OPS_BAD_ARGUMENT;
  }
  checked->count = 3;

  if ((ZTT_CSR_READ(ameown) & 1) == 0) return AME_OPS_NOT_OWNED;
  checked->tile = ztt_tile();
  if (ZTT_CSR_READ(ameudsz) != 8UL * unit_bytes || !is_supported_tile(checked->tile)) {
    return AME_OPS_UNSUPPORTED;
  }
  return undecided;
}

static int is_usable(const void* at, ame_size length, ame_size needed) {
  return at && (ame_uintptr)at % 16 == 0 && length >= needed;
}

INLINE void multiply(const struct call* call, ame_size tile, const struct staging* staging) {
  (call->extension ? call->extension->multiply : ame_ops_multiply)(call, tile, staging);
}

int ame_ops_run(const struct call* call, void* workspace, ame_size workspace_bytes) {
  struct checked checked;
  const int status = begin(call, &checked);
  if (status != undecided) return status;

  const ame_size each = unit_bytes * checked.tile * checked.tile;
  if (!is_usable(workspace, workspace_bytes, 3 * each)) return AME_OPS_NO_WORKSPACE;
  if (!claim(&checked, workspace, 3 * each)) return AME_OPS_BAD_ARGUMENT;

  char* at = workspace;
  multiply(call, checked.tile, &(struct staging){at, at + each, at + 2 * each});
  return AME_OPS_OK;
}

int ame_ops_run_described(const struct call* call, const struct ame_ops_bf16_workspace* workspace) {
  struct checked checked;
  const int status = begin(call, &checked);
  if (status != undecided) return status;

  if (!workspace) return AME_OPS_NO_WORKSPACE;
  if ((ame_uintptr)workspace % _Alignof(struct ame_ops_bf16_workspace) != 0 ||
      !claim(&checked, workspace, sizeof *workspace)) {
    return AME_OPS_BAD_ARGUMENT;
  }

  const ame_size square = checked.tile * checked.tile, each = unit_bytes * square;
  if (!is_usable(workspace->a, workspace->a_elements, 2 * square) ||
      !is_usable(workspace->b, workspace->b_elements, 2 * square) ||
      !is_usable(workspace->c, workspace->c_elements, square)) {
    return AME_OPS_NO_WORKSPACE;
  }
  const struct staging staging = {(char*)workspace->a, (char*)workspace->b, (char*)workspace->c};
  if (!claim(&checked, staging.a, each) || !claim(&checked, staging.b, each) ||
      !claim(&checked, staging.c, each)) {
    return AME_OPS_BAD_ARGUMENT;
  }
  multiply(call, checked.tile, &staging);
  return AME_OPS_OK;
}
