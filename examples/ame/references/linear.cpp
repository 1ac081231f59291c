#include <algorithm>
#include <cstdint>

extern "C" void reference(const int64_t* x, const int64_t* w, const int64_t* bias, int64_t* y,
                          int64_t batch, int64_t inputs, int64_t outputs) {
  for (int64_t row = 0; row < batch; ++row) {
    for (int64_t column = 0; column < outputs; ++column) {
      int64_t sum = bias[column];
      for (int64_t k = 0; k < inputs; ++k) sum += x[row * inputs + k] * w[k * outputs + column];
      y[row * outputs + column] = std::max<int64_t>(sum, 0);
    }
  }
}
