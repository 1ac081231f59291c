#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

extern "C" void reference(const double* x, double* y, int64_t rows, int64_t columns) {
  for (; rows > 0; --rows, x += columns, y += columns) {
    const double most = *std::max_element(x, x + columns);
    std::transform(x, x + columns, y, [&](double value) { return std::exp(value - most); });
    const double sum = std::reduce(y, y + columns);
    std::transform(y, y + columns, y, [&](double value) { return value / sum; });
  }
}
