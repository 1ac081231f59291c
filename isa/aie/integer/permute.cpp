// Operations that move bytes and change none.
#include "isa/aie/functions.hpp"
#include "isa/aie/integer/lanes.hpp"

namespace tilesim::aie::op {
namespace {

using namespace integer;

constexpr Notice undefined_shuffle{
    Notice::Kind::assumed_semantics,
    "this architecture has no such shuffle mode; as on AIE2, all but the first byte become zero"};
constexpr Notice odd_byte_shift{
    Notice::Kind::assumed_semantics,
    "a vector shift reaches past its two operands; zeros are taken to follow them"};

/// Reads its two operands as a run of rows x columns matrices, and transposes or reverses each.
/// The result is the low or the high half of that.
struct ShuffleMode {
  unsigned element_bits, rows, columns;
  enum Kind { lo, hi, flip } kind = lo;
};
using enum ShuffleMode::Kind;

// By mode number. Peano calls {16, 32, 2, hi} T16_32x2_hi.
// clang-format off
constexpr ShuffleMode shuffle_modes[] = {
    {8, 64, 2},  {8, 64, 2, hi},  {16, 32, 2}, {16, 32, 2, hi}, {32, 16, 2}, {32, 16, 2, hi},
    {64, 8, 2},  {64, 8, 2, hi},  {128, 4, 2}, {128, 4, 2, hi}, {256, 2, 2}, {256, 2, 2, hi},
    {128, 2, 4}, {128, 2, 4, hi}, {64, 2, 8},  {64, 2, 8, hi},  {32, 2, 16}, {32, 2, 16, hi},
    {16, 2, 32}, {16, 2, 32, hi}, {8, 2, 64},  {8, 2, 64, hi},  {512, 1, 2}, {512, 1, 2, hi},
    {16, 16, 4}, {16, 16, 4, hi}, {16, 4, 16}, {16, 4, 16, hi}, {16, 8, 4},  {16, 4, 8},
    {32, 8, 4},  {32, 8, 4, hi},  {32, 4, 8},  {32, 4, 8, hi},  {32, 4, 4},  {8, 8, 8},
    {8, 16, 4},  {8, 4, 16},      {16, 1, 2, flip},             {16, 4, 4},  {16, 4, 2}, {16, 2, 4},
    {16, 8, 2},  {16, 2, 8},      {16, 16, 2}, {16, 2, 16},     {8, 8, 4},   {8, 4, 8},
    // AIE2P alone.
    {32, 8, 2},  {32, 2, 8},      {64, 4, 2},  {64, 2, 4},      {16, 8, 8},  {16, 8, 8, hi},
    {32, 1, 16, flip},            {8, 1, 4, flip},
};
// clang-format on
constexpr unsigned aie2_shuffle_modes = 48;

constexpr unsigned source_byte(const ShuffleMode& mode, unsigned byte) {
  const unsigned width = mode.element_bits / 8;
  const unsigned size = mode.rows * mode.columns;
  const unsigned element = (byte + (mode.kind == hi ? vector_bytes : 0)) / width;
  const unsigned place = element % size;
  const unsigned source =
      mode.kind == flip ? size - 1 - place : place % mode.rows * mode.columns + place / mode.rows;
  return (element - place + source) * width + byte % width;
}

constexpr auto shuffle_sources = [] {
  std::array<std::array<std::uint8_t, vector_bytes>, std::size(shuffle_modes)> sources{};
  for (unsigned mode = 0; mode < sources.size(); ++mode) {
    for (unsigned byte = 0; byte < vector_bytes; ++byte) {
      sources[mode][byte] = source_byte(shuffle_modes[mode], byte);
    }
  }
  return sources;
}();

/// a, then b, then zeros.
std::array<std::uint8_t, 3 * vector_bytes> joined(In a, In b) {
  std::array<std::uint8_t, 3 * vector_bytes> bytes{};
  std::copy_n(a.bytes.begin(), vector_bytes, bytes.begin());
  std::copy_n(b.bytes.begin(), vector_bytes, bytes.begin() + vector_bytes);
  return bytes;
}

}  // namespace

void shuffle(Context& context, Register& result, In a, In b, unsigned mode) {
  const bool is_aie2 = context.architecture == Architecture::aie2;
  mode %= 64;
  if (mode >= (is_aie2 ? aie2_shuffle_modes : shuffle_sources.size())) {
    result.bytes = {a.bytes[0]};
    return context.raise(undefined_shuffle);
  }
  const auto bytes = joined(a, b);
  for (unsigned i = 0; i < vector_bytes; ++i) result.bytes[i] = bytes[shuffle_sources[mode][i]];
}

void shift_quietly(Context&, Register& result, In a, In b, unsigned shift) {
  const auto bytes = joined(a, b);
  std::copy_n(bytes.begin() + shift % (2 * vector_bytes), vector_bytes, result.bytes.begin());
}

// The low bytes come from a and the top `shift` bytes from b. Steps 1 to 4 move a by 4 to 32 bytes
// and not by `shift`, which keeps a sliding window going.
void shift_bytes(Context& context, Register& result, In a, In b, unsigned step, unsigned shift) {
  if (step > 4) context.raise(odd_byte_shift);
  shift = std::min(shift, 2 * vector_bytes);
  for (unsigned i = 2 * vector_bytes - shift; i < vector_bytes; ++i) {
    context.raise(odd_byte_shift, i / result.lane_size);
  }

  std::copy_n(joined(a, b).begin() + shift, vector_bytes, result.bytes.begin());
  if (step == 0 || step > 4) return;
  for (unsigned i = 0; i + shift < vector_bytes; ++i) {
    const unsigned source = i + (2U << step);
    result.bytes[i] = source < vector_bytes ? a.bytes[source] : 0;
  }
}

void select(Context&, Register& result, In a, In b, std::uint64_t take_b) {
  with_lane_type(result, false, [&]<class Lane>(Lane) {
    auto lanes = read<Lane>(a);
    const auto others = read<Lane>(b);
    for (unsigned i = 0; i < lanes.size(); ++i) lanes[i] = take_b >> i & 1 ? others[i] : lanes[i];
    write(result, lanes);
  });
}

void broadcast_128(Context&, Register& result, In vector, unsigned index) {
  const auto bytes = read<std::uint8_t>(vector);
  for (unsigned i = 0; i < vector_bytes; ++i) result.bytes[i] = bytes[index % 4 * 16 + i % 16];
}

}  // namespace tilesim::aie::op
