#include "show.h"

// Element 0 of the product of a 4 x 4 matrix of twos and a 4 x 8 one of threes.
static void show_product(const auto& twos) {
  aie::mmul<4, 4, 8, int16> product;
  product.mul(twos, aie::broadcast<int16, 32>(3));
  printf("%d\n", product.to_vector<int32>().get(0));
}

extern "C" void trap() { show_product(aie::op_neg(aie::broadcast<int16, 16>(2), true)); }

extern "C" void repair() { show_product(aie::neg(aie::broadcast<int16, 16>(2))); }
