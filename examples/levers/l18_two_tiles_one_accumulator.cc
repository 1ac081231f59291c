// AIE2P has no bfloat16 matrix mode, so mmul<8, 8, 8> is sixteen macs of 32 lanes, each with its
// own operand shuffles. Four rows of two neighbouring tiles fill all 64 lanes, and S is spread
// once.
//
// Arguments: in:random:64 in:random:4096 inout:random:4096:y.npy
#include <aie_api/aie.hpp>

// Y += S * V, where S is one 8 x 8 tile, and V and Y are rows of tiles.
constexpr unsigned tiles = 64, side = 8, tile = 64, half = 32;

extern "C" void before(const bfloat16* restrict s, const bfloat16* restrict v, float* restrict y) {
  using Mmul = aie::mmul<8, 8, 8, bfloat16, bfloat16>;
  const auto weights = aie::load_v<tile>(s);
  for (unsigned i = 0; i < tiles; i += 2, v += 2 * tile, y += 2 * tile) {
    Mmul left(aie::load_v<tile>(y)), right(aie::load_v<tile>(y + tile));
    left.mac(weights, aie::load_v<tile>(v));
    right.mac(weights, aie::load_v<tile>(v + tile));
    aie::store_v(y, left.to_vector<float>());
    aie::store_v(y + tile, right.to_vector<float>());
  }
}

// Four rows of one tile of Y, beside the same rows of the next.
static aie::accum<accfloat, tile> load_strip(const float* y) {
  return aie::accum<accfloat, tile>(aie::concat(aie::load_v<half>(y), aie::load_v<half>(y + tile)));
}

static void store_strip(float* y, const aie::accum<accfloat, tile>& strip) {
  aie::store_v(y, strip.extract<half>(0).to_vector<float>());
  aie::store_v(y + tile, strip.extract<half>(1).to_vector<float>());
}

static aie::vector<bfloat16, half> row_four_times(const bfloat16* matrix, unsigned row) {
  const auto four_rows = aie::load_v<half>(matrix + row / 4 * half);
  return broadcast_elem_128(four_rows.to_native(), row % 4);
}

extern "C" void after(const bfloat16* restrict s, const bfloat16* restrict v, float* restrict y) {
  const auto columns = aie::transpose(aie::load_v<tile>(s), side, side);
  // Column k of S, with each element along its row: the upper four rows twice, and the lower.
  aie::vector<bfloat16, tile> spread[side][2];
#pragma clang loop unroll(full)
  for (unsigned k = 0; k < side; ++k) {
    const auto rows = aie::transpose(columns.extract<side>(k).grow_replicate<tile>(), side, side);
    spread[k][0] = rows.extract<half>(0).grow_replicate<tile>();
    spread[k][1] = rows.extract<half>(1).grow_replicate<tile>();
  }

  auto next_upper = load_strip(y), next_lower = load_strip(y + half);
  for (unsigned left = tiles / 2; left != 0; --left, v += 2 * tile, y += 2 * tile) {
    auto upper = next_upper, lower = next_lower;
    const float* ahead = left == 1 ? y : y + 2 * tile;  // Loaded before this trip's stores.
    next_upper = load_strip(ahead);
    next_lower = load_strip(ahead + half);
#pragma clang loop unroll(full)
    for (unsigned k = 0; k < side; ++k) {
      const auto values = aie::concat(row_four_times(v, k), row_four_times(v + tile, k));
      upper = aie::mac(upper, spread[k][0], values);
      lower = aie::mac(lower, spread[k][1], values);
    }
    store_strip(y, upper);
    store_strip(y + half, lower);
  }
}
