#include <cstdint>

extern "C" void reference(const double* x, const double* y, double* z, int64_t count) {
  for (int64_t i = 0; i < count; ++i) z[i] = x[i] * y[i];
}
