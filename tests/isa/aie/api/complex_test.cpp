// Complex vectors and FFTs. A probe holds complex lanes as real and imaginary parts in turn.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

#include "tests/isa/aie/api/probes.hpp"

namespace tilesim::test {
namespace {

constexpr const char* helpers = R"(
  #define __AIE_API_COMPLEX_VECTOR_SUPPORT__ 1
  #include <aie_api/aie.hpp>
  template <unsigned N> auto z(const aie::vector<int16, N>& v) { return v.template cast_to<cint16>(); }
  template <unsigned N> auto z(const aie::vector<int32, N>& v) { return v.template cast_to<cint32>(); }
  template <unsigned N> auto z(const aie::accum<acc64, N>& v) { return v.template cast_to<cacc64>(); }
  #if __AIE_ARCH__ == 20
  template <unsigned N> auto z(const aie::vector<float, N>& v) { return v.template cast_to<cfloat>(); }
  template <unsigned N> auto z(const aie::vector<bfloat16, N>& v) { return v.template cast_to<cbfloat16>(); }
  template <unsigned N> auto z(const aie::accum<accfloat, N>& v) { return v.template cast_to<caccfloat>(); }
  #endif
  template <class Z> auto parts(const Z& v) {
    if constexpr (aie::Accum<Z>)
      return v.template cast_to<std::conditional_t<Z::is_floating_point(), accfloat, acc64>>();
    else return v.template cast_to<decltype(Z::value_type::real)>();
  }
  alignas(64) uint8 scratch[2][2048];)";

constexpr const char* evidence = "vendor docs";

struct Complex {
  Exact re = 0, im = 0;

  Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
  Complex operator-(Complex z) const { return {re - z.re, im - z.im}; }
  Complex operator*(Complex z) const { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
  [[nodiscard]] Complex conj() const { return {re, -im}; }
};

/// Random lanes of "cint16", say, or of a real type.
struct Operand {
  Operand(Probes& probes, const std::string& type, int count)
      : is_complex(type[0] == 'c'),
        lanes(probes.random(type.substr(is_complex ? 1 : 0), is_complex ? 2 * count : count)) {}

  Complex operator[](int i) const {
    return is_complex ? Complex{lanes[2 * i], lanes[2 * i + 1]} : Complex{lanes[i]};
  }
  [[nodiscard]] std::string named(const std::string& name) const {
    return is_complex ? "z(" + name + ")" : name;
  }

  bool is_complex;
  Lanes lanes;
};

Lanes as_parts(const std::string& part, int count, const std::function<Complex(int)>& lane) {
  return tabulate(part, 2 * count,
                  [&](int i) { return i % 2 == 0 ? lane(i / 2).re : lane(i / 2).im; });
}

void add_elementwise(Probes& probes, const std::string& type, int n) {
  const std::string part = type.substr(1);
  const Operand a(probes, type, n), b(probes, type, n);
  const auto add = [&](const std::string& name, const std::string& expression,
                       const std::function<Complex(int)>& lane) {
    probes.about("`" + name + "`", type);
    probes.add("parts(" + expression + ")", {a.lanes, b.lanes}, as_parts(part, n, lane));
  };
  add("add", "add(z(a), z(b))", [&](int i) { return a[i] + b[i]; });
  add("sub", "sub(z(a), z(b)[1])", [&](int i) { return a[i] - b[1]; });
  add("neg", "neg(z(a))", [&](int i) { return Complex() - a[i]; });
  add("conj", "conj(z(a))", [&](int i) { return a[i].conj(); });
  add("select", "aie::select(z(a), z(b), eq(z(a), z(a).get(2)))",
      [&](int i) { return i == 2 ? b[i] : a[i]; });
  add("reverse", "reverse(z(a))", [&](int i) { return a[n - 1 - i]; });
  add("shuffle_down_fill", "shuffle_down_fill(z(a), z(b), 3 * yes)",
      [&](int i) { return i + 3 < n ? a[i + 3] : b[i + 3 - n]; });
  add("transpose", fmt::format("transpose(z(a), 2, {})", n / 2),
      [&](int i) { return a[i % 2 * n / 2 + i / 2]; });
  add("reduce_add", fmt::format("broadcast<{}, {}>(reduce_add(z(a)))", type, n), [&](int) {
    Complex sum;
    for (int i = 0; i < n; ++i) sum = sum + a[i];
    return sum;
  });
  probes.about("`real`, `imag`", type);
  probes.add("sub(real(z(a)), imag(z(a)))", {a.lanes},
             tabulate(part, n, [&](int i) { return a[i].re - a[i].im; }));
  const Lanes small = probes.uniform(part, 2 * n, -30000, 30000);
  probes.about("`abs_square`", type);
  probes.add("abs_square(z(a))", {small}, tabulate("int32", n, [&](int i) {
               return small[2 * i] * small[2 * i] + small[2 * i + 1] * small[2 * i + 1];
             }));
}

void add_products(Probes& probes, const std::string& x, const std::string& y) {
  const Operand a(probes, x, 16), b(probes, y, 16), c(probes, "cacc64", 16);
  const auto add = [&](const std::string& expression, const std::function<Complex(int)>& lane) {
    probes.add("parts(" + fmt::format(fmt::runtime(expression), a.named("a"), b.named("b")) + ")",
               {a.lanes, b.lanes, c.lanes}, as_parts("acc64", 16, lane));
  };
  probes.about("`mul`, `mac`, `msc`, `op_conj`", x + " × " + y);
  if (!b.is_complex) add("mul<cacc64>({}, {})", [&](int i) { return a[i] * b[i]; });
  add("msc(z(c), op_conj({}), {}[3])", [&](int i) { return c[i] - a[i].conj() * b[3]; });
  if (b.is_complex)
    add("mac(z(c), {}, op_conj({}))", [&](int i) { return c[i] + a[i] * b[i].conj(); });
  if (x != y) return;
  probes.about("`sliding_mul`, `partial_sliding_mul`", x);
  add(fmt::format("({{{{ partial_sliding_mul<16, 4, 1, 1, 1, {0}, {0}, cacc64> filter(z(c)); "
                  "filter.mac(z(b).extract<8>(0), 1, z(a), 2); filter.to_accum(); }}}})",
                  x),
      [&](int i) {
        Complex sum = c[i];
        for (int p = 0; p < 4; ++p) sum = sum + b[1 + p] * a[2 + i + p];
        return sum;
      });
}

/// The lanes are small whole numbers, so no order of summing can round.
void add_float_products(Probes& probes, const std::string& x, const std::string& y) {
  const Operand a(probes, x, 16), b(probes, y, 16), c(probes, "caccfloat", 16);
  const auto add = [&](const std::string& expression, int lanes,
                       const std::function<Complex(int)>& lane) {
    probes.add("parts(" + fmt::format(fmt::runtime(expression), a.named("a"), b.named("b")) + ")",
               {a.lanes, b.lanes, c.lanes}, as_parts("accfloat", lanes, lane));
  };
  probes.about("`mul`, `mac`, `msc`, `op_conj`", x + " × " + y);
  add("mul({}, {})", 16, [&](int i) { return a[i] * b[i]; });
  add("negmul({}.extract<8>(1), {}[2])", 8, [&](int i) { return Complex() - a[8 + i] * b[2]; });
  add("mac(op_zero(z(c), yes), {}, {})", 16, [&](int i) { return a[i] * b[i]; });
  if (a.is_complex)
    add("msc(z(c), op_conj({}), {})", 16, [&](int i) { return c[i] - a[i].conj() * b[i]; });
  if (b.is_complex)
    add("mac(z(c), {}, op_conj({}))", 16, [&](int i) { return c[i] + a[i] * b[i].conj(); });

  probes.about(fmt::format("`mmul` of {} × {}", x, y), "2x8x2");
  add(fmt::format("mmul<2, 8, 2, {}, {}>(z(c).extract<4>(0)).mac({{}}, {{}}).to_accum()", x, y), 4,
      [&](int i) {
        Complex sum = c[i];
        for (int k = 0; k < 8; ++k) sum = sum + a[i / 2 * 8 + k] * b[k * 2 + i % 2];
        return sum;
      });
  if (x.ends_with("16")) {
    probes.about("`sliding_mul`", x + " × " + y);
    add("sliding_mul<8, 3>({}, 1, {}, 2)", 8,
        [&](int i) { return a[1] * b[2 + i] + a[2] * b[3 + i] + a[3] * b[4 + i]; });
  }
}

void add_complex_floats(Probes& probes) {
  for (const std::string part : {"float", "bfloat16"}) {
    const std::string type = "c" + part;
    for (const auto& [x, y] : {std::pair{type, type}, {type, part}, {part, type}})
      add_float_products(probes, x, y);
    const Operand a(probes, type, 8);
    probes.about("`abs_square`", type);
    probes.add("abs_square<float>(z(a))", {a.lanes},
               tabulate("float", 8, [&](int i) { return (a[i] * a[i].conj()).re; }));
  }
  const Operand a(probes, "cfloat", 16);
  probes.about("`reduce_add`", "cfloat");
  probes.add("parts(broadcast<cfloat, 4>(reduce_add(z(a))))", {a.lanes},
             as_parts("float", 4, [&](int) {
               Complex sum;
               for (int i = 0; i < 16; ++i) sum = sum + a[i];
               return sum;
             }));
}

struct Family {
  std::string a, b;
  std::vector<std::array<int, 3>> aie2, aie2p;
};

const std::vector<Family> families{
    {"cint16", "int16", {{2, 4, 8}, {4, 4, 4}}, {{2, 4, 8}, {4, 4, 8}}},
    {"cint16", "int32", {{2, 4, 8}, {4, 4, 4}}, {}},
    {"cint32", "int16", {{4, 2, 4}, {4, 4, 4}}, {}},
    {"cint32", "int32", {{4, 2, 4}}, {}},
    {"cint16", "cint16", {{1, 4, 8}, {2, 4, 8}}, {{1, 4, 8}, {2, 2, 16}}},
    {"cint32",
     "cint16",
     {{1, 2, 4}, {1, 2, 8}, {2, 2, 8}, {1, 4, 8}, {2, 4, 8}},
     {{1, 2, 4}, {1, 2, 8}, {1, 2, 16}}},
    {"cint32", "cint32", {{1, 2, 8}}, {{1, 2, 8}}},
};

void add_matrices(Probes& probes, const Family& family) {
  for (const auto& [m, k, n] : probes.on_aie2() ? family.aie2 : family.aie2p) {
    const Operand a(probes, family.a, m * k), b(probes, family.b, k * n),
        c(probes, "cacc64", m * n);
    probes.about(fmt::format("`mmul` of {} × {}", family.a, family.b),
                 fmt::format("{}x{}x{}", m, k, n));
    probes.add(fmt::format("parts(mmul<{}, {}, {}, {}, {}>(z(c)).mac(z(a), {}).to_accum())", m, k,
                           n, family.a, family.b, b.named("b")),
               {a.lanes, b.lanes, c.lanes}, as_parts("acc64", m * n, [&](int i) {
                 Complex sum = c[i];
                 for (int j = 0; j < k; ++j) sum = sum + a[i / n * k + j] * b[j * n + i % n];
                 return sum;
               }));
  }
}

std::complex<double> turn(double fraction) {
  return std::polar(1.0, -2 * std::numbers::pi * fraction);
}

/// A whole transform, as one stage for each radix, against the sum that defines it.
void add_transform(Probes& probes, const std::string& type, const std::vector<int>& radices,
                   bool inverse) {
  int n = 1;
  for (const int radix : radices) n *= radix;
  const int padded = static_cast<int>(std::bit_ceil(static_cast<unsigned>(n)));
  const Lanes x = probes.uniform(type.substr(1), 2 * padded, -400, 400);

  const bool floats = type.find("float") != std::string::npos;
  Lanes twiddles{floats ? x.type : "int16", {}};
  std::string stages, from = fmt::format("(const {}*)pa", type);
  for (int blocks = 1, side = 0; const int radix : radices) {
    std::vector<std::string> tables;
    for (int r = 1; r < radix; ++r) {
      tables.push_back(fmt::format("(const c{}*)pb + {}", twiddles.type, twiddles.size() / 2));
      for (int i = 0; i < blocks; ++i) {
        const std::complex<double> w = turn(1.0 * r * i / (blocks * radix));
        for (const double part : {w.real(), w.imag()})
          twiddles.values.push_back(floats ? part : std::min(std::round(32768 * part), 32767.0));
      }
      twiddles.values.resize((twiddles.size() + 31) / 32 * 32UL);
    }
    if (radix == 4) std::swap(tables[0], tables[1]);
    blocks *= radix;
    const std::string to = fmt::format("({}*)scratch[{}]", type, side ^= 1);
    stages += fmt::format("fft_dit_r{}_stage<{}>({}, {}, {}, {}{}, {});", radix, n / blocks, from,
                          fmt::join(tables, ", "), n, floats ? "" : "15, 15, ", inverse, to);
    from = to;
  }
  twiddles.values.resize(std::bit_ceil(twiddles.values.size()));

  // The last 32 outputs. Each stage rounds by half a unit or so, and later stages sum those errors
  // as they sum noise. A float's unit is that of the largest input.
  const double unit = !floats ? 1 : std::ldexp(400, x.type == "float" ? -22 : -6);
  const Lanes expected = as_parts(x.type, 32, [&](int i) {
    std::complex<double> sum;
    for (int j = 0; j < n; ++j) {
      sum += std::complex(static_cast<double>(x[2 * j]), static_cast<double>(x[2 * j + 1])) *
             turn((inverse ? -1.0 : 1.0) * (n - 32 + i) * j / n);
    }
    return floats ? Complex{sum.real(), sum.imag()}
                  : Complex{std::round(sum.real()), std::round(sum.imag())};
  });
  probes.about(
      fmt::format("`fft_dit_r{}_stage`, `fft_dit_r{}_stage`", radices.back(), radices.front()),
      type);
  probes.add(fmt::format("({{ scoped_mode nearest(rounding_mode::conv_even); {0} "
                         "parts(concat(load_v<16>({1} + {2}), load_v<16>({1} + {2} + 16))); }})",
                         stages, from, n - 32),
             {x, twiddles}, expected, 0, 2 * unit * std::sqrt(n));
}

/// The second vector of butterflies of a stage, from the class, with no shifts.
void add_butterflies(Probes& probes) {
  const int lanes = probes.on_aie2() ? 8 : 16;
  const Operand x(probes, "cint16", 64), twiddles(probes, "cint16", 4);
  probes.about("`fft_dit`", "cint16");
  probes.add(fmt::format(R"(({{
    fft_dit<{0}, 2, cint16, cint32> fft;
    static_assert(fft.out_vector_size == {0});
    auto stage = fft.begin_stage((const cint16*)pa, (const cint16*)pb);
    const auto out = fft.dit(*++stage, 0, 0, false);
    parts(concat(out[0], out[1]));
  }}))",
                         lanes),
             {x.lanes, twiddles.lanes}, as_parts("int32", 2 * lanes, [&](int i) {
               const Complex first = x[2 * lanes + i % lanes];
               const Complex turned = x[3 * lanes + i % lanes] * twiddles[1];
               return i < lanes ? first + turned : first - turned;
             }));
}

}  // namespace

TEST_CASE("API complex vectors follow complex arithmetic") {
  sweep(
      SupportTable("Complex vectors", evidence),
      [](Probes& probes) {
        add_elementwise(probes, "cint16", 16);
        add_elementwise(probes, "cint32", 8);
        for (const char* a : {"cint16", "cint32"}) {
          for (const char* b : {"int16", "int32", "cint16", "cint32"}) add_products(probes, a, b);
        }
        for (const Family& family : families) add_matrices(probes, family);
        if (probes.on_aie2()) add_complex_floats(probes);
      },
      helpers);
}

TEST_CASE("API FFT stages add up to the Fourier transform") {
  sweep(
      SupportTable("FFT stages", evidence),
      [](Probes& probes) {
        const bool inverse = probes.on_aie2();
        add_transform(probes, "cint16", {5, 2, 2, 2, 2, 2}, inverse);
        add_transform(probes, "cint32", {3, 4, 4, 4}, !inverse);
        add_butterflies(probes);
        if (!probes.on_aie2()) return;
        add_transform(probes, "cfloat", {5, 2, 2, 2, 2, 2}, false);
        add_transform(probes, "cfloat", {3, 4, 4, 4}, true);
        add_transform(probes, "cbfloat16", {3, 4, 4, 2, 2}, false);
      },
      helpers);
}

}  // namespace tilesim::test
