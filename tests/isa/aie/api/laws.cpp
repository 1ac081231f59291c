#include "tests/isa/aie/api/laws.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "tests/isa/aie/api/support_table.hpp"

namespace tilesim::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// Each width of integer at each size from 128 to 1024 bits, and both signs of each width.
std::vector<Shape> shapes() {
  std::vector<Shape> all{{"int4", 4, true, false, 32}, {"uint4", 4, false, false, 128}};
  for (const int bits : {8, 16, 32}) {
    for (const int size : {128, 256, 512, 1024}) {
      const bool is_signed = (size == 128 || size == 512) == (bits != 16);
      all.push_back({fmt::format("{}int{}", is_signed ? "" : "u", bits), bits, is_signed, false,
                     size / bits});
    }
  }
  for (const int lanes : {8, 32, 64}) all.push_back({"bfloat16", 16, true, true, lanes});
  for (const int lanes : {8, 32}) all.push_back({"float", 32, true, true, lanes});
  return all;
}

std::string entry_name(const Shape& shape) { return fmt::format("{}x{}", shape.type, shape.lanes); }

std::string source(const std::vector<Law>& laws) {
  std::string text = R"(
    #include <aie_api/aie.hpp>
    using namespace aie;
    using namespace aie::operators;
    template <class V, class R> TILESIM_INLINE V as_lanes(const R& result) {
      using T = typename V::value_type;
      if constexpr (Mask<R>) return aie::select(T(0), T(1), result);
      else if constexpr (Elem<R>) return broadcast<T, V::size()>(result);
      else return result;
    })";
  for (const Shape& shape : shapes()) {
    text += fmt::format(R"(
      extern "C" void {}(const uint8* in, uint8* out, unsigned n, unsigned c) {{
        using T = {};
        constexpr unsigned N = {};
        using V = vector<T, N>;
        using Acc = accum<detail::default_accum_tag_t<T, T>, N>;
        const V a = load_v<N>((const T*)in), b = load_v<N>((const T*)(in + 128));
        const T e = b[2];
      )",
                        entry_name(shape), shape.type, shape.lanes);
    for (std::size_t i = 0; i < laws.size(); ++i) {
      if (!laws[i].applies(shape)) continue;
      text += fmt::format("\n#line {}\nstore_v((T*)(out + {}), as_lanes<V>({}));", i + 1, 128 * i,
                          laws[i].expression);
    }
    text += "}";
  }
  return text;
}

void put(const Shape& shape, Bytes& bytes, int start, int lane, double value) {
  const std::uint32_t word = shape.is_float
                                 ? std::bit_cast<std::uint32_t>(float(value)) >> (32 - shape.bits)
                                 : static_cast<std::int64_t>(value);
  for (int bit = 0; bit < shape.bits; ++bit) {
    const int at = lane * shape.bits + bit;
    bytes[start + at / 8] |= (word >> bit & 1) << at % 8;
  }
}

double get(const Shape& shape, const Bytes& bytes, std::size_t start, int lane) {
  std::uint32_t word = 0;
  for (int bit = 0; bit < shape.bits; ++bit) {
    const int at = lane * shape.bits + bit;
    word |= (bytes[start + at / 8] >> at % 8 & 1U) << bit;
  }
  return shape.is_float ? std::bit_cast<float>(word << (32 - shape.bits)) : shape.wrapped(word);
}

/// Floats are whole numbers small enough that the sum of two is exact in bfloat16.
Operands operands(const Shape& shape, int round, std::mt19937& random) {
  const auto any = [&] {
    if (random() % 8 == 0) return 0.0;
    return shape.is_float ? double(random() % 255) - 127 : shape.wrapped(random());
  };
  Operands x{shape, {}, {}, 0, 0, 0};
  for (int i = 0; i < shape.lanes; ++i) {
    x.a.push_back(any());
    x.b.push_back(i == 0 ? shape.wrapped(x.a[0] + 1) : random() % 4 == 0 ? x.a[i] : any());
  }
  x.e = x.b[2];
  x.n = round < 3 ? round * shape.lanes / 2 : int(random() % shape.lanes);
  x.c = std::max(1 << round % std::countr_zero(unsigned(shape.lanes)), 8 / shape.bits);
  return x;
}

void check_round(const Guest& guest, const std::vector<Law>& laws, const Operands& x,
                 SupportTable& table, const std::string& target) {
  Bytes input(256);
  for (int i = 0; i < x.lanes; ++i) {
    put(x, input, 0, i, x.a[i]);
    put(x, input, 128, i, x.b[i]);
  }
  RunRequest settings;
  settings.stack_bytes = 8192;
  const Outcome outcome =
      guest.call(entry_name(x),
                 {in(input), inout(Bytes(128 * laws.size())), number(x.n), number(x.c)}, settings);
  INFO(entry_name(x), " with n = ", x.n, ", c = ", x.c, "; findings: ", outcome.ids());
  REQUIRE(outcome.error_count() == 0);

  const Bytes output = outcome.words<std::uint8_t>(1);
  for (std::size_t law = 0; law < laws.size(); ++law) {
    if (!laws[law].applies(x)) continue;
    const bool assumed = std::ranges::any_of(outcome.findings, [&](const Finding& finding) {
      return is_assumption(finding) && finding.place.line == law + 1;
    });
    table.note("`" + laws[law].function + "`", target, signless(x.type), assumed);
    for (int lane = 0; lane < x.lanes; ++lane) {
      const double actual = get(x, output, 128 * law, lane);
      const double expected = laws[law].lane(x, lane).value_or(actual);
      if (actual == expected || std::isnan(expected)) continue;
      FAIL_CHECK(laws[law].expression, ": lane ", lane, " is ", actual, ", not ", expected);
      break;
    }
  }
}

}  // namespace

double Shape::wrapped(double value) const {
  if (is_float) {
    const double step = value == 0 ? 1 : std::ldexp(1, std::ilogb(value) - (bits - 9));
    return std::floor(value / step) * step;
  }
  const double range = std::ldexp(1, bits);
  return value - range * std::floor((value + (is_signed ? range / 2 : 0)) / range);
}

double Shape::saturated(double value) const {
  const double lowest = is_signed ? -std::ldexp(1, bits - 1) : 0;
  return std::clamp(value, lowest, lowest + std::ldexp(1, bits) - 1);
}

void check_laws(const std::string& heading, const std::vector<Law>& laws) {
  SupportTable table(heading);
  std::vector<std::string> entries;
  for (const Shape& shape : shapes()) entries.push_back(entry_name(shape));
  std::mt19937 random(1);
  for (const std::string& target : both_targets) {
    INFO(target);
    const Guest guest(architecture_of(target), source(laws), entries);
    for (const Shape& shape : shapes()) {
      for (int round = 0; round < 7; ++round)
        check_round(guest, laws, operands(shape, round, random), table, target);
    }
  }
  table.check_docs();
}

}  // namespace tilesim::test
