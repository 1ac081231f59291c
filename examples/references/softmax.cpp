#include <cmath>
#include <numeric>

constexpr int count = 256;

// The kernel says that it rounds its logits first, so that is part of what it computes.
static double to_bfloat16(double x) {
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  return std::ldexp(std::nearbyint(fraction * 256), exponent - 8);
}

extern "C" void reference(const double* logits, double* probabilities) {
  for (int i = 0; i < count; ++i) probabilities[i] = std::exp(to_bfloat16(logits[i]));
  const double sum = std::accumulate(probabilities, probabilities + count, 0.0);
  for (int i = 0; i < count; ++i) probabilities[i] /= sum;
}
