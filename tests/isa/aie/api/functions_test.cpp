#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/isa/aie/api/probes.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

Lanes mapped(const std::string& type, const Lanes& x,
             const std::function<double(double)>& function) {
  return tabulate(type, x.size(), [&](int i) { return function(static_cast<double>(x[i])); });
}

/// Entries as a table, in which each bank's worth stands twice.
Lanes doubled(const Probes& probes, const Lanes& entries, int lane_bytes) {
  const int bank = (probes.on_aie2() ? 16 : 32) / lane_bytes;
  return tabulate(entries.type, 2 * entries.size(),
                  [&](int i) { return entries[i / (2 * bank) * bank + i % bank]; });
}

int floored(Exact x, int bits) {
  return static_cast<int>(std::floor(std::ldexp(static_cast<double>(x), -bits)));
}

}  // namespace

TEST_CASE("API reciprocals and roots keep to their method's error") {
  sweep(SupportTable("Reciprocals and roots"), [](Probes& probes) {
    for (const std::string type : {"float", "bfloat16"}) {
      const bool narrow = type == "bfloat16";
      // One rounding down costs an ulp. AIE2's Newton steps leave 2^-13 squared of the inverse and
      // 6.5e-4 of the root; in bfloat16 their last three or four roundings are what is left.
      const double ulp = narrow ? 0x1p-7 : 0x1p-23;
      const double inverse = probes.on_aie2() ? 4 * ulp : ulp;
      const double inverse_root = probes.on_aie2() ? 6.6e-4 + 4 * ulp : ulp;
      probes.about("`inv`, `invsqrt`, `div`", type);
      for (const int lanes : {8, 32}) {
        const Lanes x = probes.uniform(type, lanes, 0.01, 50);
        probes.add("aie::inv(a)", {x}, mapped(type, x, [](double v) { return 1 / v; }), inverse);
        probes.add("aie::invsqrt(a)", {x},
                   mapped(type, x, [](double v) { return 1 / std::sqrt(v); }), inverse_root);
      }
      const Lanes x = probes.uniform(type, 16, 0.01, 50), y = probes.uniform(type, 16, -9, 9);
      const auto first = static_cast<double>(x[0]);
      probes.add("aie::inv(a[0])", {x}, {type, {1 / first}}, inverse);
      probes.add("aie::invsqrt(a[0])", {x}, {type, {1 / std::sqrt(first)}}, inverse_root);
      // An emulated f32 multiply adds three roundings.
      probes.add("aie::div(b, a)", {x, y},
                 tabulate("accfloat", 16, [&](int i) { return y[i] / x[i]; }), inverse + 0x3p-23);
      if (narrow && probes.on_aie2()) continue;
      probes.about("`sqrt`", type);
      probes.add("aie::sqrt(a)", {x}, mapped(type, x, [](double v) { return std::sqrt(v); }), ulp);
    }
  });
}

TEST_CASE("API exp2 and tanh reach AIE2P's instructions") {
  Probes probes("aie2p");
  probes.about("`exp2`, `tanh`", "float");
  // As reported from silicon: exp2 joins powers of two by straight lines, and tanh is its argument
  // up to 0.5 and 1 from 3 on.
  const Lanes x = tabulate("float", 32, [](int i) { return i / 4.0; });
  probes.add("aie::exp2(a)", {x}, mapped("bfloat16", x, [](double v) {
               return std::ldexp(1 + v - std::floor(v), static_cast<int>(v));
             }));
  probes.add("aie::tanh(a)", {{"float", {0.5, -0.25, 0.125, 0, 3, -3, 100, -7}}},
             {"bfloat16", {0.5, -0.25, 0.125, 0, 1, -1, 1, -1}});
  SupportTable table("Exponentials", "reported from silicon");
  probes.check(&table);
  table.check_docs();
}

TEST_CASE("API fixed-point conversions round to nearest and saturate") {
  sweep(SupportTable("Fixed point"), [](Probes& probes) {
    const auto same = [](double v) { return v; };
    for (const std::string type : {"int4", "uint8", "int16", "uint16"}) {
      const Lanes x = probes.random(type, 32);
      probes.about("`to_float` from", signless(type));
      probes.add("to_float(a, 3)", {x}, mapped("float", x, [](double v) { return v / 8; }));
    }
    for (const std::string type : {"int32", "uint32", "acc32", "acc64"}) {
      // Each add that joins two digits snaps to the grid and rounds.
      const Lanes x = probes.random(type, 16);
      probes.about("`to_float` from", signless(type));
      probes.add("to_float(a)", {x}, mapped("float", x, same), type == "acc64" ? 0x3p-23 : 0x1p-23);
    }
    const Lanes small = probes.uniform("float", 32, -200, 200),
                large = probes.uniform("float", 16, -3e8, 3e8);
    const auto fixed = [](int shift, double limit) {
      return [=](double v) {
        return std::clamp(std::nearbyint(std::ldexp(v, shift)), -limit, limit - 1);
      };
    };
    for (const auto& [bits, shift] : {std::pair{8, 0}, {16, 8}, {32, 4}}) {
      const std::string type = fmt::format("int{}", bits);
      probes.about("`to_fixed` to", type);
      for (const Lanes& x : {small, probes.uniform("bfloat16", 16, -200, 200)}) {
        probes.add(fmt::format("to_fixed<{}>(a, {})", type, shift), {x},
                   mapped(type, x, fixed(shift, std::ldexp(1, bits - 1))));
      }
    }
    probes.add("to_fixed(a, 2)", {large}, mapped("int32", large, fixed(2, 0x1p31)));
    const auto byte = [](double low) {
      return [=](double v) { return std::clamp(std::nearbyint(v), low, low + 255); };
    };
    probes.about("`to_fixed` to", "int8");
    probes.add("to_fixed<uint8>(a)", {small},
               mapped("uint8", small, byte(probes.on_aie2() ? -128 : 0)));
    probes.about("`to_fixed_sign`", "yes");
    probes.add("to_fixed_sign<int8>(a, !yes)", {small},
               mapped("int8", small, byte(probes.on_aie2() ? 0 : -128)));
    const Lanes halves = probes.uniform("bfloat16", 32, -50, 50);
    for (const std::string type : {"int16", "int32"}) {
      probes.about("`to_fixed_floor` to", type);
      probes.add("to_fixed_floor<" + type + ">(a, 1)", {halves},
                 mapped(type, halves, [](double v) { return std::floor(2 * v); }));
    }
    probes.about("`to_fixed`, `to_float` of a scalar", "yes");
    probes.add("to_fixed(to_float(a.get(0), 2), 3)", {{"int32", {-21, 0, 0, 0}}}, {"int32", {-42}});
  });
}

TEST_CASE("API float comparisons are not blamed for the rounding inside them") {
  const Guest guest(Architecture::aie2p, R"(
    #include <aie_api/aie.hpp>
    extern "C" void clamp(float* x, float* y) { aie::store_v(y, aie::max(aie::load_v(x), 1.0F)); })");
  const std::vector<float> x(16, 1.001F);
  const Outcome outcome = guest.call({in(x), out<float>(16)});
  CHECK(outcome.words<float>(1) == x);
  CHECK(outcome.ids() == "");
}

TEST_CASE("API lookups clamp or wrap their keys") {
  sweep(SupportTable("Lookups"), [](Probes& probes) {
    struct Kind {
      std::string value, stored;
      int stored_bytes, lanes;
    };
    for (const auto& [value, stored, bytes, lanes] : {Kind{"int8", "int16", 2, 32},
                                                      {"bfloat16", "bfloat16", 2, 16},
                                                      {"int32", "int32", 4, 16}}) {
      const Lanes entries{stored, probes.random(value, 32).values},
          table = doubled(probes, entries, bytes);
      const Lanes keys = probes.uniform("int16", lanes, -200, 200),
                  positive = probes.uniform("uint8", lanes, 0, 64);
      const auto add = [&](const Lanes& in, const std::string& policy, const std::string& arguments,
                           const std::function<int(int)>& index) {
        probes.add(fmt::format("parallel_lookup<{0}, lut<4, {1}>, lut_oor_policy::{2}>(lut<4, "
                               "{1}>(32, pb, pc){3}).fetch(a)",
                               in.type, value, policy, arguments),
                   {in, table, table},
                   tabulate(value, lanes, [&](int i) { return entries[index(i)]; }));
      };
      probes.about("`parallel_lookup` of", value);
      add(keys, "saturate", ", 3, 16",
          [&](int i) { return std::clamp(floored(keys[i], 3) + 16, 0, 31); });
      add(keys, "truncate", ", 3, 16", [&](int i) { return (floored(keys[i], 3) + 16) & 31; });
      add(positive, "saturate", "", [&](int i) { return std::min(floored(positive[i], 0), 31); });
    }
  });
}

TEST_CASE("API linear approximations evaluate the right piece") {
  sweep(SupportTable("Linear approximations"), [](Probes& probes) {
    struct Kind {
      std::string input, entry, sum;
      int entry_bytes, lanes;
    };
    for (const auto& [input, entry, sum, bytes, lanes] : {Kind{"int8", "int8", "acc32", 1, 32},
                                                          {"int16", "int16", "acc64", 2, 16},
                                                          {"int16", "int32", "acc64", 4, 16}}) {
      const Lanes x = probes.uniform(input, lanes, -128, 127), pieces = probes.random(entry, 32),
                  table = doubled(probes, pieces, bytes);
      probes.about("`linear_approx`", fmt::format("{} by {} pieces", input, entry));
      probes.add(fmt::format(
                     "linear_approx<{0}, lut<4, {1}>>(lut<4, {1}>(16, pb, pc), 4, 8, 2).compute(a)",
                     input, entry),
                 {x, table, table}, tabulate(sum, lanes, [&](int i) {
                   const int step = floored(x[i], 4);
                   return pieces[2 * (step + 8)] * (x[i] - 16 * step) +
                          4 * pieces[2 * (step + 8) + 1];
                 }));
    }
    const Lanes x = probes.uniform("bfloat16", 16, -3, 3), pieces = probes.random("float", 32),
                table = doubled(probes, pieces, 4);
    probes.about("`linear_approx`", "bfloat16 by float pieces");
    probes.add("linear_approx<bfloat16, lut<4, float, bfloat16>>({16, pb, pc}, -2, 8).compute(a)",
               {x, table, table}, tabulate("accfloat", 16, [&](int i) {
                 const int piece = std::clamp(floored(x[i], -2) + 8, 0, 15);
                 return pieces[2 * piece] * x[i] + pieces[2 * piece + 1];
               }));
  });
}

}  // namespace tilesim::test
