// One call of any entry point. GEMV is the call with n = ldb = ldc = 1.
#pragma once

#include "ame_ops_bf16.h"

/// Outputs are always 4 bytes, and so is the unit: a register holds 4 * tile bytes for each row.
enum { unit_bytes = 4 };

struct family {
  ame_size input_bytes;
  unsigned long input_type, output_type;
  unsigned long negative_zero;  ///< An input's bits.
};

struct call {
  const struct family* family;
  ame_size m, n, k;
  const void* a;
  ame_size lda;
  const void* b;
  ame_size ldb;
  void* c;
  ame_size ldc;
  int accumulate;
};

/// Room for one register of each matrix.
struct staging {
  char *a, *b, *c;
};

static inline int is_supported_tile(ame_size tile) {
  return tile >= 4 && tile <= 128 && (tile & (tile - 1)) == 0;
}

/// These check the call in the order of the API, and run it.
int ame_ops_run(const struct call* call, void* workspace, ame_size workspace_bytes);
int ame_ops_run_described(const struct call* call, const struct ame_ops_bf16_workspace* workspace);

/// For a call that has passed every check, and has no dimension of 0.
void ame_ops_multiply(const struct call* call, ame_size tile, const struct staging* staging);
