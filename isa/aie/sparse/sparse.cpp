#include <bit>
#include <optional>

#include "isa/aie/functions.hpp"
#include "isa/aie/include/tilesim/multiply_modes.h"
#include "isa/aie/integer/lanes.hpp"
#include "isa/aie/streams/load_fifo.hpp"

namespace tilesim::aie::op {
namespace {

constexpr Notice other_widths{Notice::Kind::assumed_semantics,
                              "sparse 4- and 16-bit elements are taken to be stored as bytes are, "
                              "by pairs and by two mask bits each"};
constexpr Notice too_dense{
    Notice::Kind::assumed_semantics,
    "a group of four sparse elements holds more than two; all four are taken as zero"};
constexpr Notice other_stream{Notice::Kind::assumed_semantics,
                              "AIE2's one sparse FIFO holds another stream's bytes, or none: reset "
                              "a stream each time that you turn to it"};
constexpr Notice ignored_mask{Notice::Kind::assumed_semantics,
                              "a sparse multiply is taken to ignore its sub_mask"};

constexpr unsigned chunk_bytes = 64, mask_bytes = 8;

/// Which of a group's four elements each of its two slots holds.
using Places = std::array<std::optional<unsigned>, 2>;

/// `mask` has a bit for each byte, and an element is `width` bytes.
Places places_in(Context& context, std::uint64_t mask, unsigned group, unsigned width) {
  unsigned present = 0;
  for (unsigned i = 0; i < 4; ++i) {
    if (mask >> (4 * group + i) * width & ((1U << width) - 1)) present |= 1U << i;
  }
  if (std::popcount(present) > 2) context.raise(too_dense);
  if (std::popcount(present) > 2 || present == 0) return {};

  const unsigned first = std::countr_zero(present), last = std::bit_width(present) - 1;
  if (first != last) return {first, last};
  Places alone;
  alone[first / 2] = first;
  return alone;
}

std::uint64_t mask_at(Context& context, Pointer from) {
  std::array<std::uint8_t, mask_bytes> bytes;
  context.memory->read(from, bytes, Memory::Purpose::exact);
  return std::bit_cast<std::uint64_t>(bytes);
}

// The next mask starts on a multiple of four bytes.
int stored_bytes(std::uint64_t mask) { return mask_bytes + (std::popcount(mask) + 3) / 4 * 4; }

int balance(Context& context, Pointer from, unsigned held, unsigned halves) {
  int taken = 0;
  for (unsigned half = 0; half < halves; ++half)
    taken += stored_bytes(mask_at(context, from + taken));
  return held_after(context, from, held, taken);
}

/// Calls `visit(slot, element)` for each slot of a sparse vector that holds an element.
void for_each_held(Context& context, const Register& mask, unsigned width, auto visit) {
  const unsigned groups = chunk_bytes / width / 4;
  for (unsigned group = 0; group < 2 * groups; ++group) {
    const Places places =
        places_in(context, mask.get<std::uint64_t>(group / groups), group % groups, width);
    for (unsigned slot = 0; slot < 2; ++slot) {
      if (const auto place = places[slot]) visit(2 * group + slot, 4 * group + *place);
    }
  }
}

std::int64_t element(const Register& vector, unsigned index, bool is_signed) {
  if (vector.lane_size == 2)
    return is_signed ? vector.get<std::int16_t>(index) : vector.get<std::uint16_t>(index);
  return is_signed ? vector.get<std::int8_t>(index) : vector.get<std::uint8_t>(index);
}

/// Each column of B picks eight of A's columns, and is then a dense product of eight terms.
void by_columns(Context& context, Register& result, const Register& a, const Register& data,
                const Register& mask, auto dense_product) {
  constexpr unsigned side = 4, terms = 16, held = 8;
  std::array<Register, side> picked;
  Register b;
  for_each_held(context, mask, 2, [&](unsigned slot, unsigned index) {
    const unsigned column = slot / held;
    const unsigned by_rows = slot % held * side + column;
    b.set(by_rows, data.get<std::uint16_t>(by_rows));
    for (unsigned row = 0; row < side; ++row)
      picked[column].set(row * held + slot % held,
                         a.get<std::uint16_t>(row * terms + index % terms));
  });

  const auto live = context.live_lanes;
  for (unsigned column = 0; column < side; ++column) {
    context.live_lanes = live & decltype(live)(0x1111U << column);
    Register product = result;
    dense_product(product, picked[column], b);
    for (unsigned lane = column; lane < side * side; lane += side)
      result.set(lane, product.get<std::uint32_t>(lane));
  }
  context.live_lanes = live;
}

}  // namespace

void sparse_pop(Context& context, Register& result, Pointer from, unsigned element_bits) {
  if (element_bits != 8) context.raise(other_widths);
  const std::uint64_t mask = mask_at(context, from);
  std::array<std::uint8_t, chunk_bytes> stored{}, dense{};
  if (mask != 0) {
    context.memory->read(from + mask_bytes, std::span(stored).first(std::popcount(mask)),
                         Memory::Purpose::exact);
  }
  for (unsigned byte = 0, next = 0; byte < chunk_bytes; ++byte) {
    if (mask >> byte & 1) dense[byte] = stored[next++];
  }

  const unsigned width = element_bits == 16 ? 2 : 1;
  result.bytes = {};
  for (unsigned group = 0; group < chunk_bytes / width / 4; ++group) {
    const Places places = places_in(context, mask, group, width);
    for (unsigned slot = 0; slot < 2; ++slot) {
      if (const auto place = places[slot])
        std::copy_n(&dense[(4 * group + *place) * width], width,
                    &result.bytes[(2 * group + slot) * width]);
    }
  }
}

void sparse_pop_rest(Context& context, Register& result, Pointer from, unsigned element_bits) {
  sparse_pop(context, result, from, element_bits);
}

void sparse_fill(Context&, Register&) {}

void sparse_pop_mask(Context& context, Register& result, Pointer from, const Register& earlier,
                     unsigned half) {
  result.bytes = earlier.bytes;
  result.set(half % 2, mask_at(context, from));
}

void sparse_pop_size(Context& context, Register& result, Pointer from) {
  result.set(0, stored_bytes(mask_at(context, from)));
}

void sparse_held(Context& context, Register& result, Pointer from, unsigned held, unsigned halves) {
  result.set(0, std::max(balance(context, from, held, halves), 0));
}

void sparse_advance(Context& context, Register&, Pointer from, Pointer to) {
  if (from.address() != 0 && from.address() != context.sparse_address) context.raise(other_stream);
  context.sparse_address = to.address();
}

void sparse_runs_dry(Context& context, Register& result, Pointer from, unsigned held,
                     unsigned halves) {
  result.set<std::uint32_t>(0, balance(context, from, held, halves) < 0);
}

// B has eight columns. It is 4-bit where a row of A has 32 elements.
void mul_sparse(Context& context, Register& result, const Register& a, const Register& data,
                const Register& mask, unsigned word) {
  constexpr unsigned columns = 8;
  const bool b_signed = word & control::b_signed;
  const unsigned rows = result.size / result.lane_size / columns;
  const unsigned width = data.lane_size == 2 ? 2 : 1;
  const unsigned per_slot = a.size / a.lane_size / rows == 32 ? 2 : 1;
  const unsigned terms = 2 * chunk_bytes / width * per_slot / columns;

  if (word >> control::negated_terms_shift != 0) context.raise(ignored_mask);

  std::array<std::int64_t, 64> sums{};
  const unsigned depth = chunk_bytes / width / columns;
  const bool by_rows = context.architecture == Architecture::aie2;
  for_each_held(context, mask, width, [&](unsigned stored, unsigned index) {
    const unsigned slot = by_rows ? stored % depth * columns + stored / depth : stored;
    for (unsigned part = 0; part < per_slot; ++part) {
      const unsigned at = index * per_slot + part;
      const std::int64_t b = per_slot == 2 ? integer::nibble(data.bytes, 2 * slot + part, b_signed)
                                           : element(data, slot, b_signed);
      for (unsigned row = 0; row < rows; ++row)
        sums[row * columns + at / terms] +=
            element(a, row * terms + at % terms, word & control::a_signed) * b;
    }
  });

  for (unsigned lane = 0; lane < rows * columns; ++lane) {
    const std::int64_t sum = word & control::negate_product ? -sums[lane] : sums[lane];
    if (result.lane_size == 8) {
      result.set(lane, sum);
    } else {
      result.set(lane, static_cast<std::int32_t>(sum));
    }
  }
}

void mac_sparse(Context& context, Register& result, const Register& a, const Register& data,
                const Register& mask, const Register& first, unsigned word) {
  Register product = result;
  mul_sparse(context, product, a, data, mask, word);
  add_acc(context, result, first, product, word);
}

void addmac_sparse(Context& context, Register& result, const Register& a, const Register& data,
                   const Register& mask, const Register& first, const Register& second,
                   unsigned word) {
  Register sum = result;
  mac_sparse(context, sum, a, data, mask, first, word & ~control::negate_second);
  add_acc(context, result, sum, second, word & control::negate_second);
}

void mul_sparse_bf16(Context& context, Register& result, const Register& a, const Register& data,
                     const Register& mask, unsigned word) {
  by_columns(context, result, a, data, mask,
             [&](Register& out, const Register& x, const Register& y) {
               matrix_mul_bf16(context, out, x, y, word);
             });
}

void mac_sparse_bf16(Context& context, Register& result, const Register& a, const Register& data,
                     const Register& mask, const Register& first, unsigned word) {
  by_columns(context, result, a, data, mask,
             [&](Register& out, const Register& x, const Register& y) {
               matrix_mac_bf16(context, out, x, y, first, word);
             });
}

}  // namespace tilesim::aie::op
