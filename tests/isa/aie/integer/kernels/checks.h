// Kernels here compare intrinsics with scalar loops. Each reports the line of its first failure.
#pragma once

#define EXPECT(...) \
  if (!(__VA_ARGS__)) return __LINE__

#define EXPECT_LANES(count, ...) \
  _Pragma("nounroll") for (int i = 0; i < (count); ++i) EXPECT(__VA_ARGS__)

/// Random operands and room for a result.
struct Bytes {
  alignas(64) uint8 at[256];

  template <class V>
  [[nodiscard]] V as(int index = 0) const {
    return reinterpret_cast<const V*>(at)[index];
  }
};
inline Bytes a, b, c, d, out;

/// Zero, but the compiler cannot know that.
inline volatile int zero = 0;

inline void fill_operands(unsigned seed) {
  Bytes* const operands[] = {&a, &b, &c, &d};
  for (Bytes* operand : operands) {
    for (uint8& byte : operand->at) {
      seed = seed * 1664525 + 1013904223;
      byte = seed >> 24;
    }
  }
}

/// Element `index` of packed little-endian elements.
__attribute__((noinline)) inline long long element(const Bytes& from, int bits, bool is_signed,
                                                   int index) {
  unsigned long long value = 0;
  for (int bit = 0; bit < bits; bit += 4) {
    const int place = index * bits + bit;
    value |= (from.at[place / 8] >> place % 8 & 15ULL) << bit;
  }
  const int spare = 64 - bits;
  return is_signed ? static_cast<long long>(value << spare) >> spare : value;
}

template <class V>
void keep(V result) {
  *reinterpret_cast<V*>(out.at) = result;
}

template <class... Lines>
int first_of(int line, Lines... others) {
  ((line = line != 0 ? line : others), ...);
  return line;
}

int first_failure();

extern "C" void check(unsigned seed, int* failed_line) {
  fill_operands(seed);
  *failed_line = first_failure();
}
