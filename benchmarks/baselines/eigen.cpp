#include "benchmarks/baselines/eigen.hpp"

#include <Eigen/Core>

namespace tilesim::benchmarks {
namespace {

template <class Element>
using Matrix = Eigen::Matrix<Element, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace

void eigen_gemm(std::size_t side, const float* a, const float* b, float* c) {
  using Floats = Matrix<float>;
  Floats::Map(c, side, side).noalias() = Floats::Map(a, side, side) * Floats::Map(b, side, side);
}

// Eigen has no widening product, so it multiplies 32-bit copies. They are kept, to spare it the
// page faults.
void eigen_gemm(std::size_t side, const std::int8_t* a, const std::int8_t* b, std::int32_t* c) {
  static Matrix<std::int32_t> wide_a, wide_b;
  wide_a = Matrix<std::int8_t>::Map(a, side, side).cast<std::int32_t>();
  wide_b = Matrix<std::int8_t>::Map(b, side, side).cast<std::int32_t>();
  Matrix<std::int32_t>::Map(c, side, side).noalias() = wide_a * wide_b;
}

}  // namespace tilesim::benchmarks
