#include <aie_api/aie.hpp>

constexpr int count = 256, lanes = 16;
using Vector = aie::vector<int32_t, lanes>;

static Vector add_to_cascade(const int32_t* row) {
  return aie::add(Vector(get_scd_v16int32()), aie::load_v<lanes>(row));
}

extern "C" void begin_sum(const int32_t* row) {
  for (int i = 0; i < count; i += lanes) put_mcd(aie::load_v<lanes>(row + i).to_native());
}

extern "C" void continue_sum(const int32_t* row) {
  for (int i = 0; i < count; i += lanes) put_mcd(add_to_cascade(row + i).to_native());
}

extern "C" void end_sum(const int32_t* __restrict row, int32_t* __restrict sum) {
  for (int i = 0; i < count; i += lanes) aie::store_v(sum + i, add_to_cascade(row + i));
}
