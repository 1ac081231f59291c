#include <cmath>
#include <cstdint>

extern "C" void reference(const int64_t* codes, double* results, int64_t count) {
  for (int64_t i = 0; i < count; ++i) results[i] = 1 / (1 + std::exp((128 - codes[i]) / 16.0));
}
