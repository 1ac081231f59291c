// Summing a vector's lanes is a chain of shuffles and adds, which each row pays in full. Four rows
// share each load of x, and one tree of unzips and adds folds all four, in the same order.
//
// Arguments: in:random:8192 in:random:256 out:y.npy:32
#include <aie_api/aie.hpp>

// y = A * x.
constexpr unsigned rows = 32, columns = 256, lanes = 32;

extern "C" void before(const bfloat16* restrict a, const bfloat16* restrict x, float* restrict y) {
  for (unsigned row = 0; row < rows; ++row) {
    auto sum = aie::zeros<accfloat, lanes>();
    for (unsigned i = 0; i < columns; i += lanes, a += lanes) {
      sum = aie::mac(sum, aie::load_v<lanes>(a), aie::load_v<lanes>(x + i));
    }
    y[row] = aie::reduce_add(sum.to_vector<float>());
  }
}

// Adds each run of `run` lanes to its neighbour, through a and then b.
template <class Vector>
static Vector fold(const Vector& a, const Vector& b, unsigned run) {
  const auto [first, second] = aie::interleave_unzip(a, b, run);
  return aie::add(first, second);
}

extern "C" void after(const bfloat16* restrict a, const bfloat16* restrict x, float* restrict y) {
  for (unsigned row = 0; row < rows; row += 4, a += 3 * columns) {
    auto sum0 = aie::zeros<accfloat, lanes>(), sum1 = sum0, sum2 = sum0, sum3 = sum0;
    for (unsigned i = 0; i < columns; i += lanes, a += lanes) {
      const auto factor = aie::load_v<lanes>(x + i);
      sum0 = aie::mac(sum0, aie::load_v<lanes>(a), factor);
      sum1 = aie::mac(sum1, aie::load_v<lanes>(a + columns), factor);
      sum2 = aie::mac(sum2, aie::load_v<lanes>(a + 2 * columns), factor);
      sum3 = aie::mac(sum3, aie::load_v<lanes>(a + 3 * columns), factor);
    }
    const auto eights = fold(fold(sum0.to_vector<float>(), sum1.to_vector<float>(), 16),
                             fold(sum2.to_vector<float>(), sum3.to_vector<float>(), 16), 8);
    const auto fours = fold(eights.extract<16>(0), eights.extract<16>(1), 4);
    const auto twos = fold(fours, fours, 2);
    aie::store_v(y + row, fold(twos, twos, 1).extract<4>(0));
  }
}
