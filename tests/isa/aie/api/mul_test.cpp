#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/isa/aie/api/probes.hpp"

namespace tilesim::test {
namespace {

struct Pair {
  std::string a, b, sum;
  int lanes;
  bool is_default = true;

  [[nodiscard]] std::string name() const { return signless(a) + " × " + signless(b); }
  [[nodiscard]] std::string held() const { return sum == "acc48" ? "acc64" : sum; }
  /// AMD's mac of narrow lanes into wide ones does not compile for AIE2P.
  [[nodiscard]] bool accumulates(const Probes& probes) const {
    return probes.on_aie2() || held() != "acc64" || a.ends_with("32") || b.ends_with("32");
  }
};

const std::vector<Pair> pairs{
    {"int8", "int4", "acc32", 32},           {"uint8", "uint4", "acc32", 128},
    {"int8", "int8", "acc32", 16},           {"uint8", "int8", "acc32", 128},
    {"int16", "uint8", "acc32", 32},         {"int8", "uint16", "acc32", 16},
    {"int16", "int16", "acc32", 8},          {"uint16", "uint16", "acc32", 64},
    {"int32", "uint16", "acc32", 32, false}, {"uint16", "int8", "acc64", 16, false},
    {"int8", "int16", "acc64", 32, false},   {"int16", "uint16", "acc64", 64, false},
    {"int32", "int16", "acc48", 8},          {"uint16", "int32", "acc48", 32},
    {"int32", "int32", "acc64", 4},          {"uint32", "int32", "acc64", 32},
    {"bfloat16", "bfloat16", "accfloat", 8}, {"bfloat16", "bfloat16", "accfloat", 64},
    {"float", "float", "accfloat", 8},       {"float", "float", "accfloat", 32},
};

void add_channel_filters(Probes& probes) {
  struct Filter {
    std::string type, sum;
    int outputs, channels, points;
  };
  std::vector<Filter> filters{
      {"int8", "acc32", 8, 4, 8}, {"uint8", "acc32", 8, 8, 4}, {"int8", "acc32", 8, 8, 3}};
  if (!probes.on_aie2()) filters.push_back({"int16", "acc64", 4, 8, 4});
  for (const Filter& f : filters) {
    const int taps = f.sum == "acc32" ? 64 : 32, lanes = f.outputs * f.channels;
    const Lanes w = probes.random(f.type, taps),
                x = probes.random(f.type, f.channels == 4 ? taps : 2 * taps),
                c = probes.random(f.sum, lanes);
    const auto filtered = [&](int i) {
      Exact sum = 0;
      for (int p = 0; p < f.points; ++p)
        sum += w[p * f.channels + i % f.channels] * x[(1 + p) * f.channels + i];
      return sum;
    };
    const std::string shape = fmt::format("{}, {}, {}", f.outputs, f.channels, f.points);
    probes.about("`sliding_mul_ch`, `sliding_mac_ch`",
                 fmt::format("{} channels of {}", f.channels, signless(f.type)));
    probes.add(fmt::format("sliding_mul_ch<{}, 1, 1, 1, {}>(a, 0, b, yes)", shape, f.sum), {w, x},
               tabulate(f.sum, lanes, filtered));
    probes.add(fmt::format("sliding_mac_ch<{}>(c, a, 0, b, 1)", shape), {w, x, c},
               tabulate(f.sum, lanes, [&](int i) { return c[i] + filtered(i); }));
  }
}

}  // namespace

TEST_CASE("API elementwise multiplies take every pair of types, by vector or by element") {
  sweep(SupportTable("Elementwise multiplies"), [](Probes& probes) {
    for (const Pair& pair : pairs) {
      if (pair.a == "int32" && pair.sum == "acc32" && !probes.on_aie2()) continue;
      const int n = pair.lanes;
      const Lanes a = probes.random(pair.a, n), b = probes.random(pair.b, n),
                  c = probes.random(pair.sum, n);
      const auto add = [&](const std::string& expression, const std::function<Exact(int)>& lane) {
        probes.add(expression, {a, b, c}, tabulate(pair.sum, n, lane));
      };
      probes.about("`mul`, `negmul` into " + pair.held(), pair.name());
      const std::string tag = pair.is_default ? "" : "<" + pair.sum + ">";
      add("mul" + tag + "(a, b)", [&](int i) { return a[i] * b[i]; });
      add("negmul" + tag + "(a[1], b)", [&](int i) { return -a[1] * b[i]; });
      if (!pair.accumulates(probes)) continue;
      probes.about("`mac`, `msc` into " + pair.held(), pair.name());
      if (pair.is_default) add("mac(c, a, b.get(2))", [&](int i) { return c[i] + a[i] * b[2]; });
      add("msc(c, a, b)", [&](int i) { return c[i] - a[i] * b[i]; });
    }
  });
}

TEST_CASE("API multiplies fold their wrappers, and square and reduce") {
  for (const std::string& target : both_targets) {
    Probes probes(target);
    for (const auto& [type, sum] : {std::pair{"int16", "acc32"},
                                    {"int32", "acc64"},
                                    {"bfloat16", "accfloat"},
                                    {"float", "accfloat"}}) {
      const Lanes a = probes.random(type, 16), b = probes.random(type, 16),
                  c = probes.random(sum, 16);
      const auto add = [&](const std::string& expression, const std::function<Exact(int)>& lane) {
        probes.add(expression, {a, b, c}, tabulate(sum, 16, lane));
      };
      add("mac(op_zero(c, yes), a, op_neg(b, yes))", [&](int i) { return -a[i] * b[i]; });
      add("mac(op_neg(c, yes), op_neg(a, yes), op_neg(b, yes))",
          [&](int i) { return a[i] * b[i] - c[i]; });
      add("mac(op_sub(c), a, op_neg(b, !yes))", [&](int i) { return c[i] - a[i] * b[i]; });
      add("mul(op_max(a, b), b)", [&](int i) { return std::max(a[i], b[i]) * b[i]; });
      add("msc_square(mac_square(mul_square(a), b), a)", [&](int i) { return b[i] * b[i]; });
    }
    const Lanes a = probes.random("int16", 16), factors = probes.uniform("int32", 4, -300, 300);
    probes.add("mul<acc64>(op_sign(a, !yes), a)", {a}, tabulate("acc64", 16, [&](int i) {
                 return (a[i] < 0 ? a[i] + 65536 : a[i]) * a[i];
               }));
    probes.add("reduce_mul(a)", {factors},
               {"int32", {factors[0] * factors[1] * factors[2] * factors[3]}});
    const Lanes wide = probes.random("int16", 32), c = probes.random("acc64", 32);
    probes.add(
        "({ auto m = mmac_fn<4, 4, 8>(c, a, b); mmac_fn<4, 4, 8>(m, op_sign(a, !yes), "
        "b).to_accum(); })",
        {a, wide, c}, tabulate("acc64", 32, [&](int i) {
          Exact sum = c[i];
          for (int k = 0; k < 4; ++k) {
            const Exact x = a[i / 8 * 4 + k];
            sum += (2 * x + (x < 0 ? 65536 : 0)) * wide[8 * k + i % 8];
          }
          return sum;
        }));
    probes.add("sliding_mul_xy_ops<8, 2, 1, 1, int16, int16>::mul(a, 0, a, 1)", {a},
               tabulate("acc32", 8, [&](int i) { return a[0] * a[i + 1] + a[1] * a[i + 2]; }));
    const Lanes floats = probes.random("float", 16);
    probes.add("accum<acc32, 16>(a).to_vector<float>()", {floats}, floats);
    probes.check();
  }
}

TEST_CASE("API accumulate weights an odd number of vectors") {
  sweep(SupportTable("Weighted sums"), [](Probes& probes) {
    for (const Pair& pair : std::vector<Pair>{{"int4", "int8", "acc32", 32},
                                              {"int8", "uint4", "acc32", 32},
                                              {"int8", "uint8", "acc32", 64},
                                              {"int8", "int16", "acc32", 16},
                                              {"int16", "int8", "acc32", 32},
                                              {"int16", "int16", "acc32", 16},
                                              {"int16", "int16", "acc64", 32},
                                              {"int16", "int32", "acc64", 16},
                                              {"int32", "int16", "acc64", 16},
                                              {"int32", "int32", "acc64", 8},
                                              {"bfloat16", "bfloat16", "accfloat", 32}}) {
      const int n = pair.lanes;
      const Lanes w = probes.random(pair.a, 32), x = probes.random(pair.b, n),
                  y = probes.random(pair.b, n), c = probes.random(pair.sum, n);
      if (!pair.accumulates(probes)) continue;
      probes.about("`accumulate` into " + pair.sum, pair.name());
      const auto sum = [&](int i) { return w[3] * x[i] + w[4] * y[i] + w[5] * x[i]; };
      probes.add(fmt::format("aie::accumulate<{}, {}>(a, 3, b, c, b)", n, pair.sum), {w, x, y},
                 tabulate(pair.sum, n, sum));
      probes.add(fmt::format("aie::accumulate<{}>(op_sub(d), a, 3, b, c, b)", n), {w, x, y, c},
                 tabulate(pair.sum, n, [&](int i) { return c[i] - sum(i); }));
    }
  });
}

TEST_CASE("API sliding multiplies read both vectors as rings") {
  struct Filter {
    std::string coeff, data, sum;
    int lanes, points, coeffs, samples, coeff_step = 1, x_step = 1, y_step = 1;
  };
  sweep(SupportTable("Sliding multiplies"), [](Probes& probes) {
    std::vector<Filter> filters{
        {"int8", "uint8", "acc32", 32, 8, 16, 64},
        {"int8", "int8", "acc32", 64, 11, 32, 128},
        {"int16", "int16", "acc32", 8, 3, 8, 16},
        {"uint16", "int16", "acc32", 32, 8, 16, 64},
        {"int16", "int16", "acc64", 16, 8, 32, 32},
        {"int16", "int32", "acc64", 8, 4, 16, 16},
        {"int32", "int16", "acc64", 16, 8, 8, 32},
        {"int32", "int32", "acc64", 16, 4, 16, 32},
        {"int16", "int16", "acc64", 16, 4, 16, 32, 2},
        {"int8", "int8", "acc32", 32, 8, 32, 128, 1, 2, 2},
        {"bfloat16", "bfloat16", "accfloat", 16, 5, 16, 32},
        {"bfloat16", "bfloat16", "accfloat", 64, 2, 8, 64, 2, 2, 2},
        {"float", "float", "accfloat", 16, 3, 8, 16},
    };
    if (probes.on_aie2()) filters.push_back({"int16", "int16", "acc64", 16, 4, 16, 64, 1, 16, 1});
    for (const Filter& f : filters) {
      const Lanes w = probes.random(f.coeff, f.coeffs), x = probes.random(f.data, f.samples),
                  c = probes.random(f.sum, f.lanes);
      const auto filtered = [&](int lane) {
        Exact sum = 0;
        for (int p = 0; p < f.points; ++p)
          sum += w[6 + p * f.coeff_step] * x[13 + lane * f.y_step + p * f.x_step];
        return sum;
      };
      probes.about("`sliding_mul`, `sliding_mac` into " + f.sum,
                   signless(f.coeff) + " × " + signless(f.data));
      const std::string shape =
          fmt::format("{}, {}, {}, {}, {}", f.lanes, f.points, f.coeff_step, f.x_step, f.y_step);
      probes.add(fmt::format("sliding_mac<{}>(c, a, 6, b, 13 * yes)", shape), {w, x, c},
                 tabulate(f.sum, f.lanes, [&](int i) { return c[i] + filtered(i); }));
      if (f.data == "float" && !probes.on_aie2()) continue;
      probes.add(fmt::format("sliding_mul_ops<{}, {}, {}, {}>::negmul(a, 6, b, 13)", shape, f.coeff,
                             f.data, f.sum),
                 {w, x}, tabulate(f.sum, f.lanes, [&](int i) { return -filtered(i); }));
    }
    add_channel_filters(probes);
  });
}

TEST_CASE("API sliding multiplies of 32- by 16-bit lanes see only 32 samples on AIE2P") {
  Probes probes("aie2p");
  const Lanes w = probes.random("int32", 8), x = probes.random("int16", 64);
  probes.add("sliding_mul<64, 3>(a, 0, b, 5)", {w, x}, tabulate("acc48", 64, [&](int i) {
               Exact sum = 0;
               for (int p = 0; p < 3; ++p) sum += w[p] * x[5 + (i + i / 32 * 2 + p) % 32];
               return sum;
             }));
  probes.check();
}

}  // namespace tilesim::test
