// An FP32 product of 256 x 256 x 256 on ame_ops, to compare machines by its cycles.
//
//   tilesim run examples/ame/gemm.c --target rv64-ame --tile 32
#include <ame_ops_f32.h>
#include <ztt.h>

float a[256 * 256], b[256 * 256], c[256 * 256];
_Alignas(16) char workspace[12 * 128 * 128];

int main(void) {
  ztt_acquire();
  return ame_gemm_f32_owned(256, 256, 256, a, 256, b, 256, c, 256, 0, workspace, sizeof workspace);
}
