"""Small loops that do as public kernels do, held to what a device or Peano's object shows."""

import pytest

CONVOLUTION = """#include <stdint.h>
extern "C" void f(uint8_t* x, int8_t* weights, int* y, int width, int channels) {
  int sum = 0;
  for (int c = 0; c < channels / 8; ++c)
    for (int k = 0; k < 8; ++k) sum += x[c * width * 8 + k] * weights[c * 64 + k * 8];
  *y = sum;
}"""
GEMM = """#include <aie_api/aie.hpp>
extern "C" void f(int8* restrict a, int8* restrict b, int* restrict c) {
  aie::mmul<8, 8, 8, int8, int8> c00(aie::load_v<64>(c)), c01(aie::load_v<64>(c + 64)),
      c10(aie::load_v<64>(c + 128)), c11(aie::load_v<64>(c + 192));
  const int8 *a0 = a, *a1 = a + 512, *b0 = b, *b1 = b + 64;
  for (int k = 0; k < 8; ++k, a0 += 64, a1 += 64, b0 += 512, b1 += 512) {
    const auto x0 = aie::load_v<64>(a0), x1 = aie::load_v<64>(a1);
    const auto y0 = aie::load_v<64>(b0), y1 = aie::load_v<64>(b1);
    c00.mac(x0, y0), c01.mac(x0, y1), c10.mac(x1, y0), c11.mac(x1, y1);
  }
  for (auto* sum : {&c00, &c01, &c10, &c11}) aie::store_v(c, sum->to_vector<int>()), c += 64;
}"""


@pytest.fixture
def ii_of(write, tilesim):
    def first_loop(source):
        write("k.cc", source)
        return tilesim("remarks", "k.cc", "--target", "aie2p").json["builds"][0]["loops"][0]["ii"]

    return first_loop


def test_a_scalar_product_takes_as_long_as_in_the_measured_convolutions(ii_of):
    """The scalar rows of docs/aie/cycles.csv take 3.9 cycles a product."""
    assert ii_of(CONVOLUTION) / 8 == pytest.approx(3.9, abs=0.15)


def test_four_integer_sums_fill_the_vector_slot_as_in_peanos_object(ii_of):
    assert ii_of(GEMM) == 4
