// The integer multiplier's modes and its control word, as both the guest and the host read them.
#pragma once

namespace tilesim {

/// out[m][n][c] is the sum over k of a[m * row_step + k][c] * b[k][n][c]. A matrix product steps a
/// whole row at a time and a convolution one point; an elementwise product is all channels.
struct MultiplyShape {
  unsigned rows, terms, columns, channels, row_step;

  friend constexpr bool operator==(const MultiplyShape&, const MultiplyShape&) = default;

  [[nodiscard]] constexpr unsigned a_count() const {
    return ((rows - 1) * row_step + terms) * channels;
  }
  [[nodiscard]] constexpr unsigned b_count() const { return terms * columns * channels; }
  [[nodiscard]] constexpr unsigned outputs() const { return rows * columns * channels; }

  static constexpr MultiplyShape matrix(unsigned m, unsigned k, unsigned n, unsigned channels = 1) {
    return {m, k, n, channels, k};
  }
  static constexpr MultiplyShape convolution(unsigned outputs, unsigned points,
                                             unsigned channels = 1) {
    return {outputs, points, 1, channels, 1};
  }
  static constexpr MultiplyShape elementwise(unsigned lanes, unsigned terms = 1) {
    return {1, terms, 1, lanes, terms};
  }
};

struct MultiplyMode {
  unsigned architecture;  ///< As __AIE_ARCH__.
  MultiplyShape shape;
  unsigned a_bits, b_bits, accumulator_bits;
  bool splits = false;  ///< Also offered for some 32-bit operands, taken 16 bits at a time.
};

inline constexpr MultiplyMode multiply_modes[] = {
    {20, MultiplyShape::matrix(4, 16, 8), 8, 4, 32},
    {20, MultiplyShape::matrix(4, 8, 8), 8, 8, 32},
    {20, MultiplyShape::matrix(4, 4, 8), 16, 8, 32},
    {20, MultiplyShape::matrix(4, 4, 4, 2), 16, 8, 32},
    {20, MultiplyShape::matrix(4, 2, 8), 16, 16, 32, true},
    {20, MultiplyShape::matrix(2, 8, 8), 16, 8, 64},
    {20, MultiplyShape::matrix(4, 8, 4), 16, 8, 64},
    {20, MultiplyShape::matrix(2, 4, 8), 16, 16, 64, true},
    {20, MultiplyShape::matrix(4, 4, 4), 16, 16, 64, true},
    {20, MultiplyShape::matrix(4, 2, 4), 32, 16, 64, true},
    {20, MultiplyShape::elementwise(32, 2), 8, 8, 32},
    {20, MultiplyShape::elementwise(32), 16, 16, 32, true},
    {20, MultiplyShape::elementwise(16, 2), 16, 16, 64, true},
    {20, MultiplyShape::convolution(32, 8), 8, 8, 32},
    {20, MultiplyShape::convolution(8, 8, 4), 8, 8, 32},
    {20, MultiplyShape::convolution(4, 4, 8), 8, 8, 32},
    {20, MultiplyShape::convolution(16, 4), 16, 16, 64, true},

    {21, MultiplyShape::matrix(4, 16, 16), 8, 4, 32},
    {21, MultiplyShape::matrix(8, 8, 8), 8, 8, 32},
    {21, MultiplyShape::matrix(4, 8, 16), 8, 8, 32},
    {21, MultiplyShape::matrix(8, 4, 8), 16, 8, 32},
    {21, MultiplyShape::matrix(4, 4, 4, 4), 16, 8, 32},
    {21, MultiplyShape::matrix(4, 8, 8), 16, 8, 64},
    {21, MultiplyShape::matrix(8, 2, 8), 16, 16, 32, true},
    {21, MultiplyShape::matrix(4, 4, 8), 16, 16, 64, true},
    {21, MultiplyShape::matrix(4, 2, 8), 32, 16, 64, true},
    {21, MultiplyShape::elementwise(64), 8, 8, 32},
    {21, MultiplyShape::elementwise(64, 2), 8, 8, 32},
    {21, MultiplyShape::elementwise(64), 16, 16, 32, true},
    {21, MultiplyShape::elementwise(32), 16, 16, 64, true},
    {21, MultiplyShape::elementwise(32, 2), 16, 16, 64, true},
    {21, MultiplyShape::elementwise(16, 2), 16, 16, 64, true},
    {21, MultiplyShape::convolution(64, 8), 8, 8, 32},
    {21, MultiplyShape::convolution(8, 8, 8), 8, 8, 32},
    {21, MultiplyShape::convolution(32, 4), 16, 16, 64, true},
    {21, MultiplyShape::convolution(4, 4, 8), 16, 16, 64, true},
};
inline constexpr unsigned multiply_mode_count = sizeof(multiply_modes) / sizeof(MultiplyMode);

/// The word that steers a multiply or an accumulator add: these bits, and above them an index into
/// the table. The first accumulator is zeroed, then shifted, then negated.
namespace control {
inline constexpr unsigned a_signed = 1, b_signed = 2, negate_product = 4;
inline constexpr unsigned zero_first = 8, shift_first = 16, negate_first = 32, negate_second = 64;
/// For the guest alone: the call is Peano's msc_conf that takes zero_acc and a 32-bit factor.
inline constexpr unsigned wide_msc = 128;
inline constexpr unsigned mode_shift = 8;
/// The top byte is the device's sub_mask, which negates some of each lane's products.
inline constexpr unsigned negated_terms_shift = 24;
}  // namespace control

}  // namespace tilesim
