// Compiled float multiplies, against their limb sequences spelled out over the oracle.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>

#include "tests/isa/aie/float/oracle.hpp"
#include "tests/isa/aie/float/samples.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::float_oracle {
namespace {

using namespace test;
using enum aie::Architecture;
using Order = std::vector<std::pair<int, int>>;

constexpr Word minus = 0x80000000;
const Order low{{1, 0}, {0, 1}, {0, 0}};
const Order fast{{0, 2}, {1, 1}, {2, 0}, {1, 0}, {0, 1}, {0, 0}};
const Order safe{{2, 2}, {2, 1}, {1, 2}, {0, 2}, {1, 1}, {2, 0}, {1, 0}, {0, 1}, {0, 0}};
const std::pair<std::string, const Order&> levels[] = {
    {"safe", safe}, {"fast", fast}, {"low", low}};

struct Machine {
  Architecture target;
  Rounding mode;

  [[nodiscard]] Word mac(const Products& products, const Words& accumulators) const {
    if (target == aie2) return aie2_mac(products, accumulators);
    return aie2p_mac(products[0].first, products[0].second, accumulators);
  }

  [[nodiscard]] Half limb(Word x, int index) const {
    constexpr Half minus_one = 0xBF80;
    for (; index > 0; --index) x = mac({{narrow(x, mode), minus_one}}, {x});
    return narrow(x, mode);
  }

  /// The dot product of x and y by a chain of macs, the last of which also takes `extra`.
  [[nodiscard]] Word chain(const Order& order, const Words& x, const Words& y,
                           const Words& extra = {}) const {
    Words sum;
    for (const auto& pair : order) {
      Products products;
      for (std::size_t k = 0; k < x.size(); ++k)
        products.emplace_back(limb(x[k], pair.first), limb(y[k], pair.second));
      if (&pair == &order.back()) sum.insert(sum.end(), extra.begin(), extra.end());
      sum = {mac(products, sum)};
    }
    return sum[0];
  }

  [[nodiscard]] Word added(Word x, Word y) const {
    Word sum = 0;
    for (const auto& pair : safe) sum = add(sum, chain({pair}, {x}, {y}));
    return sum;
  }
};

/// One kernel with a result for each expression in x, y and acc, on random operands.
struct Trial {
  Trial(Machine machine, unsigned inputs, unsigned lanes, const std::vector<std::string>& forms,
        const std::vector<std::string>& defines = {})
      : lanes(lanes) {
    std::string body;
    for (const std::string& form : forms) body += fmt::format("*z++ = {};\n", form);
    const std::string text = fmt::format(
        "extern \"C\" void f(v{0}float* xs, v{0}float* ys, v{1}accfloat* accs, v{1}accfloat* z) "
        "{{\n"
        "const auto x = *xs, y = *ys; const auto acc = *accs;\n{2}}}",
        inputs, lanes, body);
    Samples samples(inputs + lanes);
    for (Words* words : {&x, &y, &acc})
      *words = Samples::lanes<Word>(
          64, [&] { return (samples.near(0, 3) & ~0x7FFFFF) | samples.bits() >> 9; });
    RunRequest settings{.stack_bytes = 4096};  // For the spills of 64-lane forms.
    if (machine.mode != Rounding::floor) settings.rounding = machine.mode;
    outcome = Guest(machine.target, text, {""}, defines)
                  .call({in(x), in(y), in(acc), out<Word>(lanes * forms.size())}, settings);
  }

  [[nodiscard]] Word result(unsigned form, unsigned lane) const {
    return outcome.words<Word>(3)[form * lanes + lane];
  }

  unsigned lanes;
  Words x, y, acc;
  Outcome outcome;
};

}  // namespace

TEST_CASE("AIE2 multiplies floats by a chain of limb macs, at each accuracy") {
  for (const auto& [name, order] : levels) {
    CAPTURE(name);
    const Machine machine{aie2, &order == &fast ? Rounding::conv_even : Rounding::floor};
    const auto form = [&](const char* verb, const char* rest) {
      return fmt::format("{}_elem_16_accuracy_{}(x, y{})", verb, name, rest);
    };
    const Trial t(machine, 16, 16,
                  {form("mul", ""), form("negmul", ""), form("mac", ", acc"), form("msc", ", acc"),
                   form("addmac", ", acc, acc"), form("addmsc", ", acc, acc")});
    CHECK(t.outcome.ids() == "");
    for (unsigned i = 0; i < 16; ++i) {
      const Word product = machine.chain(order, {t.x[i]}, {t.y[i]});
      const Word sum = machine.chain(order, {t.x[i]}, {t.y[i]}, {t.acc[i]});
      CHECK(t.result(0, i) == product);
      CHECK(t.result(1, i) == (product ^ minus));
      CHECK(t.result(2, i) == sum);
      CHECK(t.result(3, i) == add(t.acc[i], product ^ minus));
      CHECK(t.result(4, i) == add(sum, t.acc[i]));
      CHECK(t.result(5, i) == add(add(t.acc[i], t.acc[i]), product ^ minus));
    }
  }
}

TEST_CASE("AIE2's macros choose the plain intrinsics' accuracy and the mode of the split") {
  const Machine even{aie2, Rounding::conv_even}, floored{aie2, Rounding::floor};
  const std::vector<std::string> forms{"mul_elem_16(x, y)", "mac_elem_16_conf(x, y, acc, 0, 1, 0)",
                                       "msc_elem_16_conf(x, y, acc, 0, 0, 1)"};
  const Trial plain(even, 16, 16, forms);
  const Trial quick(even, 16, 16, forms, {"AIE2_FP32_EMULATION_ACCURACY_FAST"});
  const Trial rough(even, 16, 16, forms,
                    {"AIE2_FP32_EMULATION_ACCURACY_LOW", "AIE2_FP32_EMULATION_SET_RND_MODE"});
  CHECK(rough.outcome.ids() == "");
  for (unsigned i = 0; i < 16; ++i) {
    const Words x{plain.x[i]}, y{plain.y[i]};
    CHECK(plain.result(0, i) == even.chain(safe, x, y));
    CHECK(quick.result(0, i) == even.chain(fast, x, y));
    CHECK(rough.result(0, i) == floored.chain(low, x, y));
    CHECK(quick.result(1, i) == add(plain.acc[i], even.chain(safe, x, y) ^ minus));
    CHECK(quick.result(2, i) == (add(plain.acc[i], even.chain(safe, x, y)) ^ minus));
  }
}

TEST_CASE("AIE2 multiplies float matrices by limbs, with Peano's slip at low accuracy") {
  const Machine machine{aie2, Rounding::floor};
  for (const auto& [name, order] : levels) {
    CAPTURE(name);
    const Trial t(machine, 32, 16,
                  {fmt::format("mul_4x8_8x4_accuracy_{}(x, y)", name),
                   fmt::format("mac_4x8_8x4_accuracy_{}(x, y, acc)", name)});
    for (unsigned i = 0; i < 16; ++i) {
      Words row, column;
      Products first, second, third;
      for (unsigned k = 0; k < 8; ++k) {
        row.push_back(t.x[i / 4 * 8 + k]);
        column.push_back(t.y[k * 4 + i % 4]);
        const Half stray = machine.limb(t.x[k * 4 + i % 4], 2);
        first.emplace_back(machine.limb(row[k], 1), stray);
        second.emplace_back(machine.limb(row[k], 0), machine.limb(column[k], 0));
        third.emplace_back(machine.limb(row[k], 0), stray);
      }
      const Word slipped = aie2_mac(third, {aie2_mac(second, {aie2_mac(first, {})}), t.acc[i]});
      CHECK(t.result(0, i) == machine.chain(order, row, column));
      CHECK(t.result(1, i) ==
            (&order == &low ? slipped : machine.chain(order, row, column, {t.acc[i]})));
    }
  }
}

TEST_CASE("AIE2P multiplies floats safely by adding nine separate products") {
  for (const unsigned n : {16, 32, 64}) {
    const Machine machine{aie2p, n == 32 ? Rounding::conv_even : Rounding::floor};
    const auto form = [&](const char* verb, const char* rest) {
      return fmt::format("{}_elem_{}{}", verb, n, rest);
    };
    const Trial t(machine, n, n,
                  {form("mul", "(x, y)"), form("mac", "(x, y, acc)"), form("msc", "(x, y, acc)"),
                   form("mac", "_conf(x, y, acc, 0, 1, 1)"),
                   form("msc", "_accuracy_safe(x, y, acc, 1, 0, 0)")});
    CHECK(t.outcome.ids() == "");
    for (unsigned i = 0; i < n; ++i) {
      const Word product = machine.added(t.x[i], t.y[i]);
      CHECK(t.result(0, i) == product);
      CHECK(t.result(1, i) == add(t.acc[i], product));
      CHECK(t.result(2, i) == add(t.acc[i], product ^ minus));
      CHECK(t.result(3, i) == add(t.acc[i] ^ minus, product ^ minus));
      CHECK(t.result(4, i) == (product ^ minus));
    }
  }
}

TEST_CASE("AIE2P multiplies floats fast or roughly by a chain of macs") {
  const Machine machine{aie2p, Rounding::floor};
  for (const unsigned n : {16, 32, 64}) {
    std::vector<std::string> forms;
    for (const char* name : {"fast", "low"}) {
      forms.push_back(fmt::format("mul_elem_{}_accuracy_{}(x, y)", n, name));
      for (const char* verb : {"mac", "msc"})
        forms.push_back(fmt::format("{}_elem_{}_accuracy_{}(x, y, acc, 0, 0, 0)", verb, n, name));
    }
    const Trial t(machine, n, n, forms);
    CHECK(t.outcome.ids() == "assumed-semantics");
    const Order& fast_mac = n == 32 ? safe : fast;
    for (unsigned i = 0; i < n; ++i) {
      const Words x{t.x[i]}, y{t.y[i]}, acc{t.acc[i]}, negated{t.acc[i] ^ minus};
      CHECK(t.result(0, i) == machine.chain(fast, x, y));
      CHECK(t.result(1, i) == machine.chain(fast_mac, x, y, acc));
      CHECK(t.result(2, i) == (machine.chain(fast_mac, x, y, negated) ^ minus));
      CHECK(t.result(3, i) == machine.chain(low, x, y));
      CHECK(t.result(4, i) == machine.chain(low, x, y, acc));
      CHECK(t.result(5, i) == (machine.chain(low, x, y, negated) ^ minus));
    }
  }
}

}  // namespace tilesim::float_oracle
