// tanh on [-4, 4) as 32 chords, for the levers that are about tables.
#pragma once

#include <aie_api/aie.hpp>

constexpr unsigned lanes = 16;
using Vector = aie::vector<bfloat16, lanes>;
using Accumulator = aie::accum<accfloat, lanes>;

struct Chords {
  static constexpr int count = 32, per_unit = 4;
  struct {
    float slope, offset;
  } entries[2 * count];  // Each run of four stands twice, as a gather wants it.

  constexpr Chords() : entries() {
    for (int at = 0; at < 2 * count; ++at) {
      const int chord = at / 8 * 4 + at % 4 - count / 2;
      const double x = static_cast<double>(chord) / per_unit;
      const bfloat16 slope = (tanh(x + 1.0 / per_unit) - tanh(x)) * per_unit;
      entries[at] = {slope, static_cast<float>(tanh(x) - slope * x)};
    }
  }

  // Lambert's continued fraction.
  static constexpr double tanh(double x) {
    double tail = 41;
    for (int odd = 39; odd > 0; odd -= 2) tail = odd + x * x / tail;
    return x / tail;
  }
};

// A gather reads both copies at once, and stalls if they share a bank.
[[gnu::section(".aie.bank0")]] alignas(aie::vector_decl_align) inline constinit Chords first_copy;
[[gnu::section(".aie.bank1")]] alignas(aie::vector_decl_align) inline constinit Chords second_copy;

struct Lines {
  Vector slopes;
  Accumulator offsets;
};

inline Lines gather_lines(const Vector& x) {
  constexpr int spacing = 16, middle = Chords::count / 2 * spacing;  // Of entries, in bytes.
  const auto at = aie::vector<int32, lanes>(bfloat16_to_int(x, 6));
  v32bfloat16 low, high;
  load_lut_2x_float(&first_copy.entries[Chords::count], &second_copy.entries[Chords::count],
                    aie::min(aie::max(at, -middle), middle - 1), low, high);
  return {aie::vector(shuffle(low, high, T16_16x4_lo)).extract<lanes>(1),
          Accumulator(aie::vector(shuffle(low, high, T32_16x2_hi)).cast_to<float>())};
}

inline Vector table_tanh(const Vector& x) {
  const Lines lines = gather_lines(x);
  return aie::mac(lines.offsets, lines.slopes, x).to_vector<bfloat16>();
}
