#include <Eigen/Core>

using Matrix = Eigen::Map<Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

extern "C" void reference(double* a, double* b, double* c) {
  Matrix(c, 32, 32) = Matrix(a, 32, 64).lazyProduct(Matrix(b, 64, 32));
}
