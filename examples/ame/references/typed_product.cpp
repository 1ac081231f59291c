#include <cmath>
#include <cstdint>

// The unit rounds to float once for each term, so the words can be held to equality.
extern "C" void reference(const double* a, const double* b, double* c, int64_t squares) {
  const int64_t tile = 16, depth = squares * tile;
  for (int64_t i = 0; i < tile * tile; ++i) {
    for (int64_t k = 0; k < depth; ++k) {
      c[i] = std::fmaf(a[i / tile * depth + k], b[k * tile + i % tile], c[i]);
    }
  }
}
