// The operations of the AIE2 silicon records, as a user of aie_api writes them.
#include <aie_api/aie.hpp>

namespace {

template <unsigned M, unsigned K, unsigned N, class T>
void multiply_tiles(const T* a, const T* b, int32* c, int count) {
  for (int tile = 0; tile < count / (M * N); ++tile) {
    aie::mmul<M, K, N, T, T, acc32> product;
    product.mul(aie::load_v<M * K>(a + tile * M * K), aie::load_v<K * N>(b + tile * K * N));
    aie::store_v(c + tile * M * N, product.template to_vector<int32>());
  }
}

}  // namespace

extern "C" {

void choose(unsigned rounding, unsigned saturation) {
  aie::set_rounding(static_cast<aie::rounding_mode>(rounding));
  aie::set_saturation(static_cast<aie::saturation_mode>(saturation));
}

void srs_i32(const int32* in, int16* out, int count) {
  for (int i = 0; i < count; i += 16) {
    const aie::accum<acc64, 16> wide(aie::load_v<16>(in + i), 0);
    aie::store_v(out + i, wide.to_vector<int16>(4));
  }
}

void pack_i16(const int16* in, int8* out, int count) {
  for (int i = 0; i < count; i += 32) aie::store_v(out + i, aie::load_v<32>(in + i).pack());
}

void ups_i32(const int16* in, int32* out, int count) {
  for (int i = 0; i < count; i += 16) {
    const aie::accum<acc32, 16> wide(aie::load_v<16>(in + i), 4);
    aie::store_v(out + i, wide.to_vector<int32>());
  }
}

void mac_i8(const int8* a, const int8* b, int32* c, int count) {
  multiply_tiles<4, 8, 8>(a, b, c, count);
}

void mac_i16(const int16* a, const int16* b, int32* c, int count) {
  multiply_tiles<4, 2, 8>(a, b, c, count);
}
}
