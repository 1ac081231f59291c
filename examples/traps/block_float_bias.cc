#include "show.h"

// 1.0 sets the block's step to 1/64, and the other seven lie just below one step.
alignas(64) float row[64] = {1, 0.015f, 0.015f, 0.015f, 0.015f, 0.015f, 0.015f, 0.015f};

static void sum_row() {
  using Wide = aie::accum<accfloat, 64>;
  const auto a = Wide(aie::load_v<64>(opaque(row + 0))).to_vector<bfp16ebs8>();
  const auto ones = Wide(aie::broadcast<float, 64>(1)).to_vector<bfp16ebs8>();
  aie::mmul<8, 8, 8, bfp16ebs8, bfp16ebs8> product;
  product.mul(a, aie::op_transpose(ones));
  show(product.to_vector<float>().get(0));
}

extern "C" void trap() { sum_row(); }

extern "C" void repair() {
  const auto before = aie::swap_rounding(aie::rounding_mode::conv_even);
  sum_row();
  aie::set_rounding(before);
}
