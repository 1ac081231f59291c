// One tile of a bfloat16 product in C++, with the typed intrinsics of riscv_ztt.h.
//
//   tilesim run examples/ame/typed_product.cxx --target rv64-ame
#include <riscv_ztt.h>

#include <cstdio>
#include <vector>

/// C += A B. A is a row of `squares` squares and B a column, each stored square after square. A
/// register holds two, so their number is even. The caller owns the unit.
extern "C" void typed_product(const __bf16* a, const __bf16* b, float* c, unsigned long squares) {
  const unsigned long square = ztt_tile() * ztt_tile();
  auto sum = __riscv_ztt_mcopy_m2a_f32_rne_accx1(__riscv_ztt_mls_rm_f32_rne_1x1(c));
  for (unsigned long i = 0; i < squares; i += 2) {
    const auto left = __riscv_ztt_mls_rm_bf16_rne_1x2(a + i * square);
    const auto right = __riscv_ztt_mls_rm_bf16_rne_2x1(b + i * square);
    sum = __riscv_ztt_mmulacc_2d_f32_rne_accx1(sum, left, right);
  }
  __riscv_ztt_mss_rm(c, __riscv_ztt_mcopy_a2m_f32_rne_1x1(sum));
}

int main() {
  if (ztt_acquire() == 0) return 1;
  const unsigned long square = ztt_tile() * ztt_tile(), squares = 4;
  const std::vector<__bf16> a(squares * square, 1.5F), b(squares * square, 0.25F);
  std::vector<float> c(square, 1);
  typed_product(a.data(), b.data(), c.data(), squares);
  std::printf("%g\n", c.back());
}
