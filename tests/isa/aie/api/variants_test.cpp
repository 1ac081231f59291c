// The calls that kernels seldom make: fixed interleaves, old names, and forms with a run-time sign.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "tests/isa/aie/api/probes.hpp"

namespace tilesim::test {
namespace {

constexpr const char* helpers = R"(
  #include <aie_api/aie.hpp>
  #include <aie_api/utils.hpp>
  template <class Pair> auto joined(const Pair& pair) { return aie::concat(pair.first, pair.second); }
  alignas(64) int16 scratch[64];)";

void add_probe(Probes& probes, const std::string& name, const std::string& expression,
               const std::vector<Lanes>& inputs, const Lanes& expected) {
  probes.about("`" + name + "`", "yes");
  probes.add(expression, inputs, expected);
}

void add_fixed_interleaves(Probes& probes) {
  const Lanes a = probes.random("int16", 16), b = probes.random("int16", 16);
  for (const int c : {1, 2, 4, 8}) {
    // Each result has every other chunk of `a`, with the reversed chunks of `b` between them.
    const Lanes butterfly = tabulate("int16", 32, [&](int i) {
      const int half = i / 16, pair = i % 16 / (2 * c) * 2, lane = i % c;
      if (i / c % 2 == 0) return a[(pair + half) * c + lane];
      return b[(pair + (c == 8 ? half : 1 - half)) * c + c - 1 - lane];
    });
    for (const std::string name : {"interleave_butterfly", "interleave_butterfly_half"})
      add_probe(probes, name, fmt::format("joined({}(a, b, {}))", name, c), {a, b}, butterfly);

    add_probe(probes, "interleave_crossover",
              fmt::format("joined(interleave_crossover(a, b, {}))", 2 * c), {a, b},
              tabulate("int16", 32, [&](int i) {
                const int start = i % 16 / (2 * c) * (2 * c), step = i % (2 * c) / 2;
                return i < 16 ? (i % 2 ? b : a)[start + step]
                              : (i % 2 ? a : b)[start + 2 * c - 1 - step];
              }));
  }

  std::vector<int> sources(32);
  for (int i = 0; i < 32; ++i) sources[i] = (7 * i + 3) % 32;
  add_probe(probes, "interleave_custom_static",
            fmt::format("joined(interleave_custom_static<{}>(a, b))", fmt::join(sources, ", ")),
            {a, b},
            tabulate("int16", 32, [&](int i) { return (sources[i] < 16 ? a : b)[sources[i]]; }));
}

void add_old_names(Probes& probes) {
  const Lanes a = probes.uniform("int32", 8, -9, 9);
  const Exact sum = std::accumulate(a.values.begin(), a.values.end(), Exact(0));
  add_probe(probes, "add_reduce", "add_reduce(a)", {a}, {"int32", {sum}});
  add_probe(probes, "add_reduce_v", "add_reduce_v(a, a).get(1)", {a}, {"int32", {sum}});
  add_probe(probes, "max_reduce", "max_reduce(a)", {a}, {"int32", {std::ranges::max(a.values)}});
  add_probe(probes, "min_reduce", "min_reduce(a)", {a}, {"int32", {std::ranges::min(a.values)}});
}

void add_signs_and_wrappers(Probes& probes) {
  const Lanes a = probes.random("int8", 32), b = probes.random("int16", 32),
              c = probes.random("int16", 32), sum = probes.random("acc32", 32);
  const auto lanes = [](const std::string& type, const std::function<Exact(int)>& lane) {
    return tabulate(type, 32, lane);
  };
  const auto as_unsigned = [&](int i) { return a[i] < 0 ? a[i] + 256 : a[i]; };
  add_probe(probes, "unpack_sign", "a.unpack_sign(!yes)", {a}, lanes("int16", as_unsigned));
  add_probe(probes, "from_vector_sign",
            "({ accum<acc32, 32> wide; wide.from_vector_sign(a, !yes, 0); wide; })", {a},
            lanes("acc32", as_unsigned));
  add_probe(probes, "pack_sign",
            "({ scoped_mode clamp(saturation_mode::saturate); a.pack_sign(yes); })", {b},
            lanes("int8", [&](int i) { return std::clamp<Exact>(b[i], -128, 127); }));
  add_probe(probes, "to_vector_sign",
            "({ scoped_mode clamp(saturation_mode::saturate); a.to_vector_sign<int16>(!yes); })",
            {sum}, lanes("int16", [&](int i) { return std::clamp<Exact>(sum[i], 0, 65535); }));
  add_probe(probes, "op_abs", "mul(op_abs(a), b)", {b, c},
            lanes("acc32", [&](int i) { return std::max(b[i], -b[i]) * c[i]; }));
  add_probe(probes, "op_min", "mul(op_min(a, b), b)", {b, c},
            lanes("acc32", [&](int i) { return std::min(b[i], c[i]) * c[i]; }));
  add_probe(probes, "op_add", "mac(op_add(c), a, b)", {b, c, sum},
            lanes("acc32", [&](int i) { return sum[i] + b[i] * c[i]; }));
}

void add_accesses(Probes& probes) {
  const Lanes a = probes.random("int16", 64);
  const auto from = [&](int start) {
    return tabulate("int16", 16, [&](int i) { return a[start + i]; });
  };
  add_probe(probes, "load_floor_bytes_v", "load_floor_bytes_v<16>(pa + 21 * yes, 32)", {a},
            from(16));
  add_probe(probes, "store_floor_v",
            "(store_floor_v(scratch + 21 * yes, load_v<16>(pa)), load_v<16>(scratch + 16))", {a},
            from(0));
  add_probe(probes, "vector::load", "({ vector<int16, 16> v; v.load(pa + 32); v; })", {a},
            from(32));
  add_probe(probes, "vector::load_unaligned",
            "({ vector<int16, 16> v; v.load_unaligned(pa + 3 * yes, 1); v; })", {a}, from(3));
  add_probe(probes, "vector::store", "(a.store(scratch), load_v<16>(scratch + 48))", {a}, from(48));
  add_probe(probes, "begin_vectors", "*std::get<1>(cbegin_vectors<16>(pa, pa + 32))", {a},
            from(32));
  add_probe(probes, "mask::get_submask",
            "mask<64>::from_uint64(0x1234567800000000ULL * yes).get_submask<32>(1).to_uint32()", {},
            {"uint32", {0x12345678}});
}

}  // namespace

TEST_CASE("API calls that kernels seldom make follow their definitions") {
  sweep(
      SupportTable("Other calls"),
      [](Probes& probes) {
        add_fixed_interleaves(probes);
        add_old_names(probes);
        add_signs_and_wrappers(probes);
        add_accesses(probes);
      },
      helpers);
}

}  // namespace tilesim::test
