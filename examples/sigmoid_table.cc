// The sigmoid of quantised activations, by table: code q stands for (q - 128) / 16.
#include <aie_api/aie.hpp>

constexpr unsigned entries = 256;
constexpr unsigned lanes = 16;

constexpr double exponential(double x) {
  double sum = 1, term = 1;
  for (int n = 1; n < 64; ++n) sum += term *= x / n;
  return sum;
}

// Four lanes are read at once, from two tables, so each table holds every run of entries twice.
struct Table {
  static constexpr unsigned run = __AIE_ARCH__ == 20 ? 8 : 16;
  alignas(aie::vector_decl_align) bfloat16 values[2 * entries];

  constexpr Table() : values() {
    for (unsigned at = 0; at < 2 * entries; ++at) {
      const unsigned code = at / (2 * run) * run + at % run;
      values[at] = static_cast<bfloat16>(1 / (1 + exponential((128.0 - code) / 16)));
    }
  }
};

constinit Table first_table, second_table;

extern "C" void sigmoid_table(const uint16* restrict codes, bfloat16* restrict results,
                              unsigned count) {
  using Lut = aie::lut<4, bfloat16, bfloat16>;
  const Lut lut(entries, first_table.values, second_table.values);
  aie::parallel_lookup<uint16, Lut, aie::lut_oor_policy::truncate> lookup(lut);
  event0();
  for (unsigned i = 0; i < count; i += lanes) {
    aie::store_v(results + i, lookup.fetch(aie::load_v<lanes>(codes + i)));
  }
  event1();
}
