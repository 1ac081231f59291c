#include <Eigen/Core>
#include <cstdint>

using Matrix = Eigen::Map<Eigen::Matrix<int64_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

extern "C" void reference(int64_t* a, int64_t* b, int64_t* c) {
  Matrix(c, 64, 64) = Matrix(a, 64, 64).lazyProduct(Matrix(b, 64, 64));
}
