#include <Eigen/Core>

// One dispatch, which must not depend on those before it.
extern "C" void reference(const int64_t* frame, int64_t* peaks) {
  using Frame = Eigen::Matrix<int64_t, 8, 64, Eigen::RowMajor>;
  Eigen::RowVector<int64_t, 64>::Map(peaks) = Frame::Map(frame).colwise().maxCoeff();
}
