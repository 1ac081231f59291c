// A trip is one long chain with no step that dominates, and three stages cannot cover it. The code
// stays as it is: `after` is built with the pipeliner's cap raised to five stages.
//
// Arguments: in:random:2048 in:random:64 in:random:64 out:y.npy:4608
#include <aie_api/aie.hpp>

constexpr unsigned tiles = 64, lanes = 64, side = 8;

// Tiles of 4-bit codes become transposed bfp16. Each column of a tile has its own scale and
// minimum.
static void dequantise(const uint4* restrict codes, const bfloat16* restrict scales,
                       const bfloat16* restrict minima, bfp16ebs8* restrict y) {
  aie::block_vector_output_buffer_stream<bfp16ebs8, lanes> out(y);
  auto packed = reinterpret_cast<const uint8*>(codes);
  for (unsigned i = 0; i < tiles; ++i, packed += lanes / 2) {
    const auto bytes = aie::load_v<lanes / 2>(packed).cast_to<uint4>().unpack();
    const auto code = aie::to_float<bfloat16>(bytes.unpack());
    const auto scale = aie::load_v<side>(scales + i / side * side).grow_replicate<lanes>();
    const auto minimum = aie::load_v<side>(minima + i / side * side).grow_replicate<lanes>();
    const auto values = aie::mac(aie::accum<accfloat, lanes>(minimum), code, scale);
    out << aie::accum<accfloat, lanes>(aie::transpose(values.to_vector<bfloat16>(), side, side));
  }
}

extern "C" void before(const uint4* codes, const bfloat16* scales, const bfloat16* minima,
                       bfp16ebs8* y) {
  dequantise(codes, scales, minima, y);
}

extern "C" void after(const uint4* codes, const bfloat16* scales, const bfloat16* minima,
                      bfp16ebs8* y) {
  dequantise(codes, scales, minima, y);
}
