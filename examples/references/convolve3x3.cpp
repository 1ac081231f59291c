#include <algorithm>
#include <cmath>
#include <cstdint>

extern "C" void reference(const int64_t* image, const int64_t* weights, int64_t* result,
                          int64_t width, int64_t height, int64_t shift) {
  for (int64_t y = 0; y < height; ++y) {
    for (int64_t x = 0; x < width; ++x) {
      int64_t sum = 0;
      for (int tap = 0; tap < 9; ++tap) {
        sum += image[(y + tap / 3) * (width + 2) + x + tap % 3] * weights[tap];
      }
      result[y * width + x] = std::clamp(std::nearbyint(std::ldexp(sum, -shift)), 0.0, 255.0);
    }
  }
}
