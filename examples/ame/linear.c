// A quantised linear layer on ame_ops: y = max(x w + bias, 0).
//
//   tilesim run examples/ame/linear.c --target rv64-ame --tile 16
#include <ame_ops_i8.h>
#include <stdio.h>
#include <ztt.h>

/// Enough for the largest tile.
static _Alignas(16) char workspace[12 * 128 * 128];

/// The caller owns the unit. Returns an ame_ops_status.
int linear(const ame_i8* x, const ame_i8* w, const ame_i32* bias, ame_i32* y, ame_size batch,
           ame_size inputs, ame_size outputs) {
  for (ame_size row = 0; row < batch; ++row) {
    for (ame_size i = 0; i < outputs; ++i) y[row * outputs + i] = bias[i];
  }
  const int status = ame_gemm_i8_i32_owned(batch, outputs, inputs, x, inputs, w, outputs, y,
                                           outputs, 1, workspace, sizeof workspace);
  for (ame_size i = 0; i < batch * outputs; ++i) y[i] = y[i] > 0 ? y[i] : 0;
  return status;
}

int main(void) {
  const ame_i8 x[2][3] = {{1, 2, 3}, {-4, 5, -6}}, w[3][2] = {{7, -8}, {9, 10}, {11, -12}};
  const ame_i32 bias[2] = {10, 0};
  ame_i32 y[2][2];

  if (!ztt_acquire()) return 1;
  const int status = linear(&x[0][0], &w[0][0], bias, &y[0][0], 2, 3, 2);
  ztt_release();
  for (int row = 0; row < 2; ++row) printf("%d %d\n", (int)y[row][0], (int)y[row][1]);
  return status;
}
