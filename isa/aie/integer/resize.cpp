// Changes of lane width: between vectors and accumulators, and between vectors.
#include <utility>

#include "isa/aie/functions.hpp"
#include "isa/aie/integer/lanes.hpp"
#include "isa/numeric/rounding.hpp"

namespace tilesim::aie::op {
namespace {

using namespace integer;
using numeric::Range;
using numeric::saturation_range;

constexpr Notice odd_shift{Notice::Kind::assumed_semantics,
                           "the shift is out of range; it is read as six bits, -4 to 59"};
constexpr Notice ups_overflow{
    Notice::Kind::assumed_semantics,
    "an upshift overflows the accumulator; it is taken to follow the saturation mode"};

/// Every lane of an operand, widened. No register holds more lanes of an accumulator.
struct Wide {
  std::array<std::int64_t, 64> lanes;
  unsigned count;

  template <class Lane>
  Wide(In from, Lane) : count(std::min<unsigned>(from.lanes(), most<Lane>)) {
    const auto narrow = read<Lane, most<Lane>>(from);
    std::copy_n(narrow.begin(), count, lanes.begin());
  }

  /// Clamps each lane and keeps its low bits.
  template <class Lane>
  void store(Register& to, Lane, Range range) const {
    std::array<Lane, most<Lane>> narrow{};
    const unsigned stored = std::min<unsigned>(count, narrow.size());
    for (unsigned i = 0; i < stored; ++i) narrow[i] = static_cast<Lane>(range.clamp(lanes[i]));
    write(to, narrow);
  }

  /// The same, for a narrowing under the saturation mode.
  template <class Lane>
  void saturate(Context& context, Register& to, Lane lane, bool is_signed) const {
    const Saturation mode = context.modes.saturation;
    const Range range = saturation_range(mode, 8 * sizeof lane, is_signed);
    for (unsigned i = 0; mode != Saturation::none && i < std::min(count, to.lanes()); ++i)
      context.clamped_lanes += context.live_lanes[i] && range.clamp(lanes[i]) != lanes[i];
    store(to, lane, range);
  }

  template <class Lane>
  static constexpr unsigned most = sizeof(Lane) == 8 ? 32 : 64;
};

// AMD's own table lookups pass srs a shift down to -4, to scale their indices.
constexpr int least_srs_shift = -4;

int decode_shift(Context& context, int shift, int least, In accumulator) {
  if (shift < least || shift >= std::min(60, 8 * accumulator.lane_size)) context.raise(odd_shift);
  return static_cast<int>((static_cast<unsigned>(shift) + 4) % 64) - 4;
}

/// value * 2^shift. Past 64 bits it wraps, unless a saturation is to follow.
std::int64_t shift_left(std::int64_t value, unsigned shift, Saturation saturation) {
  const std::int64_t wrapped = value << shift;
  if (saturation == Saturation::none || wrapped >> shift == value) return wrapped;
  return value < 0 ? INT64_MIN : INT64_MAX;
}

/// One loop for each mode, so that none of them branches on it.
void round_lanes(Wide& wide, unsigned shift, Rounding mode) {
  const auto in_mode = [&]<Rounding candidate> {
    if (mode != candidate) return;
    for (unsigned i = 0; i < wide.count; ++i) {
      wide.lanes[i] = numeric::shift_right(wide.lanes[i], shift % 64, candidate);
    }
  };
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    (in_mode.template operator()<rounding_names[index].second>(), ...);
  }(std::make_index_sequence<rounding_names.size()>{});
}

}  // namespace

void srs(Context& context, Register& result, In accumulator, int shift, bool is_signed) {
  const Modes& modes = context.modes;
  shift = decode_shift(context, shift, least_srs_shift, accumulator);
  Wide wide = accumulator.lane_size == 8 ? Wide(accumulator, std::int64_t{})
                                         : Wide(accumulator, std::int32_t{});
  if (shift > 0) {
    round_lanes(wide, shift, modes.rounding);
  } else if (shift < 0) {
    for (unsigned i = 0; i < wide.count; ++i) {
      wide.lanes[i] = shift_left(wide.lanes[i], -shift, modes.saturation);
    }
  }
  with_lane_type(result, true, [&](auto lane) { wide.saturate(context, result, lane, is_signed); });
}

void ups(Context& context, Register& result, In vector, int shift, bool is_signed) {
  const Saturation saturation = context.modes.saturation;
  shift = decode_shift(context, shift, 0, result);
  const unsigned left = std::max(shift, 0);
  const unsigned right = std::max(-shift, 0);
  const unsigned bits = result.lane_size == 8 ? 64 : 32;
  const Range fits = saturation_range(Saturation::saturate, bits, true);

  with_lane_type(vector, is_signed, [&](auto lane) {
    Wide wide(vector, lane);
    const bool may_overflow = 8 * sizeof lane + left >= bits;
    for (unsigned i = 0; may_overflow && i < wide.count; ++i) {
      const std::int64_t shifted = shift_left(wide.lanes[i], left, Saturation::none);
      if (shifted >> left != wide.lanes[i] || fits.clamp(shifted) != shifted) {
        context.raise(ups_overflow, i);
      }
    }
    for (unsigned i = 0; i < wide.count; ++i) {
      wide.lanes[i] = shift_left(wide.lanes[i] >> right, left, saturation);
    }
    with_accumulator_type(result, [&](auto accumulator_lane) {
      wide.store(result, accumulator_lane, saturation == Saturation::none ? Range{} : fits);
    });
  });
}

void pack(Context& context, Register& result, In vector, bool is_signed) {
  const Wide wide = is_signed ? Wide(vector, std::int16_t{}) : Wide(vector, std::uint16_t{});
  wide.saturate(context, result, std::int8_t{}, is_signed);
}

void pack4(Context& context, Register& result, In vector, bool is_signed) {
  const Range range = saturation_range(context.modes.saturation, 4, is_signed);
  const auto packed = [&](unsigned at) {
    const int lane = is_signed ? static_cast<std::int8_t>(vector.bytes[at]) : vector.bytes[at];
    const bool is_live = at < vector.size && context.live_lanes[at / 2 / result.lane_size];
    context.clamped_lanes += is_live && range.clamp(lane) != lane;
    return range.clamp(lane) & 15;
  };
  for (unsigned i = 0; i < vector_bytes; ++i) {
    result.bytes[i] = packed(2 * i) | packed(2 * i + 1) << 4;
  }
}

void unpack(Context&, Register& result, In vector, bool is_signed) {
  const auto narrow = read<std::uint8_t>(vector);
  std::array<std::int16_t, narrow.size()> wide;
  for (unsigned i = 0; i < wide.size(); ++i) {
    wide[i] = is_signed ? static_cast<std::int8_t>(narrow[i]) : narrow[i];
  }
  write(result, wide);
}

void unpack4(Context&, Register& result, In vector, bool is_signed) {
  const auto narrow = read<std::uint8_t>(vector);
  std::array<std::int8_t, 2 * narrow.size()> wide;
  for (unsigned i = 0; i < wide.size(); ++i) wide[i] = nibble(narrow, i, is_signed);
  write(result, wide);
}

}  // namespace tilesim::aie::op
