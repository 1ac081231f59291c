#include "benchmarks/baselines/plain_loops.hpp"

#include <algorithm>
#include <cmath>

namespace tilesim::benchmarks::plain {
namespace {

template <int rows, int depth, int columns, class In, class Out>
void matmul(const In* __restrict a, const In* __restrict b, Out* __restrict c) {
  for (int i = 0; i < rows; ++i) {
    Out sums[columns] = {};
    for (int k = 0; k < depth; ++k) {
      for (int j = 0; j < columns; ++j) sums[j] += a[i * depth + k] * b[k * columns + j];
    }
    std::ranges::copy(sums, c + i * columns);
  }
}

}  // namespace

void matmul_int8(const std::int8_t* a, const std::int8_t* b, std::int32_t* c) {
  matmul<64, 64, 64>(a, b, c);
}

void matmul_float(const float* a, const float* b, float* c) { matmul<32, 64, 32>(a, b, c); }

void mac(const float* a, const float* b, const float* c, float* __restrict y) {
  for (int i = 0; i < 4096; ++i) y[i] = a[i] * b[i] + c[i];
}

void softmax(const float* logits, float* __restrict probabilities) {
  constexpr int count = 256;
  const float top = *std::max_element(logits, logits + count);
  float sum = 0;
  for (int i = 0; i < count; ++i) sum += probabilities[i] = std::exp(logits[i] - top);
  for (int i = 0; i < count; ++i) probabilities[i] *= 1 / sum;
}

}  // namespace tilesim::benchmarks::plain
