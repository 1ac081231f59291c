// Where AMD's API gives other words than a call seems to ask for. Our headers and the wrapper of
// AMD's share these findings, and the judges that tilesim::judged takes with them.
#pragma once

#include "intrinsics.h"
#include "surprise.h"

namespace tilesim::quirk {

/// A register's bits in lanes of another type.
template <class Lane, class Register>
TILESIM_INLINE auto in_lanes_of(Register whole) {
  return (Vector<Lane, sizeof(Register)>)whole;
}

/// Each lane's own index.
template <class Lanes>
TILESIM_INLINE Lanes lane_numbers() {
  return []<int... I>(Indices<int, I...>) { return Lanes{I...}; }(IndicesBelow<lanes_of<Lanes>>{});
}

inline constexpr Surprise dropped_wrapper{
    "vendor-quirk", "mmul drops each wrapper of its operands but op_sign",
    "apply it first, as with aie::neg, aie::abs or aie::conj"};

inline constexpr Surprise unpacked_by_type{
    "vendor-quirk", "into acc32, the narrower factor is unpacked by its type and not by op_sign",
    "unpack it first with unpack_sign, and put op_sign on the result"};

inline constexpr Surprise stale_window{
    "vendor-quirk",
    "the first of a run of sliding windows lacks its bytes before a 32-byte boundary",
    "start each run on a boundary"};
struct BeforeBoundary {
  /// `previous` is where the last window was, or null.
  auto operator()(auto window, const void* at, const void* previous, int step) const {
    const auto address = reinterpret_cast<unsigned>(at);
    const bool starts_run = address - reinterpret_cast<unsigned>(previous) != unsigned(step);
    const unsigned char stale = -address % 32 * unsigned(starts_run);
    return lane_numbers<Vector<unsigned char, sizeof(window)>>() < stale;
  }
};

inline constexpr Surprise skipped_nibbles{
    "vendor-quirk", "a contiguous tensor stream of 4-bit lanes skips every other vector",
    "describe it with aie::tensor_dim, or stream bytes and cast them"};

inline constexpr Surprise long_window{
    "vendor-quirk", "a sliding window of over 512 bits moved on by more than its step",
    "use two windows of 512 bits, or aie::load_unaligned_v"};

/// The result of AIE2P's sliding multiply of 32-bit coefficients by so many 16-bit samples.
template <unsigned points, unsigned samples, class Acc>
TILESIM_INLINE Acc with_ring_judged(Acc sums) {
  constexpr unsigned lanes = Acc::size() < 32 ? Acc::size() : 32;
  constexpr int sound = samples > 32 ? 33 - int(points) : 32;
  const auto judge_part = [&](int i) __attribute__((always_inline)) {
    if (int(lanes) * (i + 1) <= sound) return;
    const auto part = sums.template extract<lanes>(i);
    sums.insert(i,
                decltype(part)(judged(
                    {"vendor-quirk",
                     "this sliding multiply goes round 32 samples, and never reads the later ones",
                     "ask for at most 33 - Points lanes in each call"},
                    [](auto whole, int first) {
                      return lane_numbers<Vector<long long, sizeof(whole)>>() >= first;
                    },
                    part.to_native(), sound - int(lanes) * i)));
  };
  [&]<int... I>(Indices<int, I...>)
      __attribute__((always_inline)) { (judge_part(I), ...); }(IndicesBelow<Acc::size() / lanes>{});
  return sums;
}

inline constexpr Surprise not_negated{"vendor-quirk",
                                      "on AIE2P, a sliding negmul of 4 channels does not negate",
                                      "call mul, and then aie::neg"};

inline constexpr Surprise flushed_operand{
    "vendor-quirk", "a bfloat16 compare took a subnormal operand for zero",
    "scale the values into the normal range first, or compare their bits"};
struct FlushDecides {
  auto operator()(auto right, auto left) const {
    const auto a = in_lanes_of<short>(left), b = in_lanes_of<short>(right);
    const auto size = a & 0x7FFF, other_size = b & 0x7FFF;
    const auto meant = (a < 0 ? -size : size) < (b < 0 ? -other_size : other_size);
    const auto device = (a >> 15) < (b < 0 ? ~other_size : other_size);
    return size != 0 && size < 0x80 && meant != device;
  }
};

inline constexpr Surprise signed_range{
    "vendor-quirk", "to_fixed saturated an unsigned result to the signed range",
    "convert to a wider signed type, clamp that with aie::clamp, and narrow it"};
/// Of floats, or bfloat16s as `short`, on their way to integers of `width` bits.
template <unsigned width, class Bits = int>
struct RangesDiffer {
  auto operator()(auto floats, int shift, bool is_wrong) const {
    // The bits of floats are in the order of their sizes, and scaling adds to the exponent.
    const auto scaled = [&](float limit) { return __builtin_bit_cast(int, limit) - (shift << 23); };
    using Words = Vector<int, sizeof(floats) / sizeof(Bits) * sizeof(int)>;
    const auto bits = __builtin_convertvector(in_lanes_of<Bits>(floats), Words)
                      << int(32 - 8 * sizeof(Bits));
    const auto size = bits & 0x7FFFFFFF;
    constexpr float past_signed = float(1U << (width - 1)) - 0.5F;
    return __builtin_convertvector(
        (bits < 0 ? size > scaled(0.5F) : size >= scaled(past_signed)) & -int(is_wrong),
        Vector<Bits, sizeof(floats)>);
  }
};

inline constexpr Surprise dropped_fraction{
    "vendor-quirk", "to_fixed<int8> of a scalar dropped its fraction before it shifted",
    "convert to int16 or int32, and narrow that"};
/// Whether the fraction of `value`, shifted up, is more than a half.
struct FractionCounts {
  bool operator()(auto /*device*/, float value, int shift) const {
    const auto bits = __builtin_bit_cast(unsigned, value);
    const int places = 150 - int(bits >> 23 & 0xFF);  // Of its significand, below the point.
    const auto below = [](int place) {
      return (1U << __builtin_elementwise_min(__builtin_elementwise_max(place, 0), 24)) - 1;
    };
    const unsigned fraction = (bits % (1U << 23) + (1U << 23)) & below(places);
    return fraction > below(places - shift - 1) + unsigned(places > shift);
  }
};

inline constexpr Surprise wrapped_total{"wrapped-integer",
                                        "the sum of reduce_add wrapped in its lanes' type",
                                        "unpack the lanes to a type that holds their sum first"};
/// True unless `total` is the sum of the lanes, or that sum saturated.
struct HasWrapped {
  template <class T, class... Registers>
  bool operator()(T total, Registers... registers) const {
    const int sum = (__builtin_reduce_add(__builtin_convertvector(
                         registers, Vector<int, sizeof(Registers) / sizeof(T) * sizeof(int)>)) +
                     ...);
    constexpr bool is_signed = __is_signed(T);
    constexpr int most = (1 << (8 * sizeof(T) - is_signed)) - 1;
    const unsigned mode = ::get_satmode();
    const int least = is_signed ? -most - int(mode == 1) : 0;
    const int saturated = __builtin_elementwise_min(__builtin_elementwise_max(sum, least), most);
    return bool(int(total != sum) & (int(mode == 0) | int(total != saturated)));
  }
};

}  // namespace tilesim::quirk
