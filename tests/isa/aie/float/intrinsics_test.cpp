// Each family of intrinsics reaches the right row with the right controls, in a compiled kernel.
#include <doctest/doctest.h>

#include <numeric>

#include "tests/isa/aie/float/oracle.hpp"
#include "tests/isa/aie/float/samples.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::float_oracle {
namespace {

using namespace test;
using enum aie::Architecture;
using Bytes = std::vector<std::uint8_t>;

template <class Lane>
std::vector<Lane> counting(unsigned count) {
  std::vector<Lane> lanes(count);
  std::iota(lanes.begin(), lanes.end(), 0);
  return lanes;
}

/// As blocks lie in memory.
Bytes packed(const Words& floats, unsigned size) {
  Bytes bytes;
  for (std::size_t first = 0; first < floats.size(); first += size) {
    const Block block = to_block(std::span(floats).subspan(first, size), Rounding::conv_even);
    bytes.push_back(block.exponent);
    bytes.insert(bytes.end(), block.mantissas.begin(), block.mantissas.end());
  }
  return bytes;
}

Words floats(unsigned seed, unsigned count) {
  Samples samples(seed);
  return Samples::lanes<Word>(count, [&] { return samples.near(0, 3); });
}

}  // namespace

TEST_CASE("each form of float add and bfloat16 multiply applies its signs") {
  const char* text = R"(
#if __AIE_ARCH__ == 20
#define ELEM(verb, conf) verb##_elem_16_2##conf
#else
#define ELEM(verb, conf) verb##_elem_16##conf
#endif
extern "C" void f(v32bfloat16* x, v16accfloat* accs, v16accfloat* z) {
  const v32bfloat16 a = x[0], b = x[1];
  const v16accfloat c = accs[0], d = accs[1];
  const v16accfloat results[] = {
      ELEM(mul, )(a, b), ELEM(negmul, )(a, b), ELEM(mac, )(a, b, c), ELEM(msc, )(a, b, c),
      ELEM(addmac, )(a, b, c, d), ELEM(addmsc, )(a, b, c, d), ELEM(negmul, _conf)(a, b, 1),
      ELEM(mac, _conf)(a, b, c, 1, 1, 0), ELEM(msc, _conf)(a, b, c, 0, 1, 1),
      ELEM(addmac, _conf)(a, b, c, d, 0, 0, 0, 1), add(c, d), sub(c, d), neg(c),
      add_conf(c, d, 0, 1, 0), sub_conf(c, d, 1, 0, 1), neg_conf(c, 0, 1)};
#pragma clang loop unroll(full)
  for (int i = 0; i < 16; ++i) z[i] = results[i];
})";
  std::vector<Half> x(64);
  x[0] = 0x4000;   // 2
  x[32] = 0x4040;  // 3
  std::vector<float> accs(32);
  accs[0] = 100;
  accs[16] = 1000;
  const float expected[] = {6,   -6,   106,  94,   1106, 1094, 6,    -6,
                            -94, -894, 1100, -900, -100, 900,  1000, 100};
  for (const Architecture target : {aie2, aie2p}) {
    // Sixteen results are live at once, so some are spilled.
    const Outcome outcome =
        Guest(target, text).call({in(x), in(accs), out<float>(256)}, {.stack_bytes = 4096});
    CHECK(outcome.ids() == "");
    for (unsigned i = 0; i < 16; ++i) CHECK(outcome.words<float>(2)[16 * i] == expected[i]);
  }
}

TEST_CASE("a scalar subtraction has no guard bit either") {
  const char* text = R"(extern "C" void f(float* x, float* y) { *y = x[0] - x[1]; })";
  for (const Architecture target : {aie2, aie2p}) {
    const Outcome outcome =
        Guest(target, text).call({in(Words{0x3F800000, 0x3F7FFFFF}), out<Word>(1)});
    CHECK(outcome.words<Word>(1)[0] == 0);
    CHECK(outcome.ids() == "inexact-add");
  }
}

TEST_CASE("AIE2P's built-in functions run from a kernel") {
  const Guest guest(aie2p, R"(extern "C" void f(v32accfloat* x, v32bfloat16* y, float* z, float a) {
    y[0] = exp2(*x);
    y[1] = tanh(*x);
    z[0] = inv(a), z[1] = invsqrt(a), z[2] = _sqrtf(a), z[3] = fix2float(float2fix(a, 3), 1);
  })");
  std::vector<float> x(32, 3);
  x[31] = -0.5;
  const Outcome outcome = guest.call({in(x), out<Half>(64), out<float>(4), Scalar{16.0}});
  const auto y = outcome.words<Half>(1);
  CHECK(std::vector{y[0], y[31], y[32], y[63]} ==
        std::vector<Half>{0x4100, 0x3F3F, 0x3F80, 0xBF00});
  CHECK(outcome.words<float>(2) == std::vector<float>{0.0625, 0.25, 4, 64});
  CHECK(outcome.ids() == "approximate-function");
}

TEST_CASE("a table load returns the entry of each offset, from a doubled table") {
  const char* text = R"(
extern "C" void f(uint8* table, v16int32* offsets, v16int32* y) {
#if ENTRY == 2
  load_lut_2x_int8(table, table + 512, *offsets, (v64int8&)y[0], (v64int8&)y[1]);
#elif ENTRY == 4
  load_lut_2x_int16(table, table + 512, *offsets, (v32int16&)y[0], (v32int16&)y[1]);
#else
  load_lut_2x_float(table, table + 512, *offsets, (v32bfloat16&)y[0], (v32bfloat16&)y[1]);
#endif
})";
  for (const Architecture target : {aie2, aie2p}) {
    for (const unsigned entry : {2, 4, 8}) {
      CAPTURE(entry);
      const unsigned run = target == aie2 ? 16 : 32, entries = 256 / entry;
      Bytes table;
      for (unsigned copy = 0; copy < 2; ++copy)
        for (unsigned at = 0; at < 512; ++at)
          table.push_back((at / (2 * run) * run + at % run) ^ copy * 0xFF);
      Samples samples(entry);
      Words offsets =
          Samples::lanes<Word>(16, [&] { return samples.between(0, entries - 1) * 2 * entry; });
      offsets[15] = (entries - 1) * 2 * entry;

      const Outcome outcome = Guest(target, text, {""}, {"ENTRY=" + std::to_string(entry)})
                                  .call({in(table), in(offsets), out<Word>(32)});
      CHECK(outcome.ids() == (target == aie2p && entry < 8 ? "assumed-semantics" : ""));
      const Bytes read = outcome.words<std::uint8_t>(2);
      for (unsigned lane = 0; lane < 16; ++lane)
        for (unsigned byte = 0; byte < entry; ++byte)
          CHECK(read[8 * lane + byte] == ((offsets[lane] / 2 + byte) ^ (lane & 2 ? 0xFF : 0)));
    }
  }
}

TEST_CASE("floats pushed to a bfp16 stream lie in memory as the oracle's blocks") {
  const Guest guest(aie2p, R"(
template <class Stream, class Convert>
void pack(v64accfloat* x, uint8* y, bool flush, Convert convert) {
  auto* p = (Stream*)y;
  fifo_state_t state;
  fifo_st_reset(p, convert(x[0], rnd_conv_even), state);
  for (int i = 1; i < 3; ++i) fifo_st_push(p, convert(x[i], rnd_conv_even), state);
  if (flush) fifo_st_flush(p, state);
}
extern "C" void eights(v64accfloat* x, uint8* y, int flush) {
  pack<v64bfp16ebs8_unaligned>(x, y, flush, [](auto a, int m) { return to_v64bfp16ebs8_conf(a, m); });
}
extern "C" void sixteens(v64accfloat* x, uint8* y) {
  pack<v64bfp16ebs16_unaligned>(x, y, true, [](auto a, int m) { return to_v64bfp16ebs16_conf(a, m); });
})",
                    {"eights", "sixteens"});
  const Words x = floats(1, 192);
  const Outcome eights = guest.call("eights", {in(x), out<std::uint8_t>(216), number(1)});
  CHECK(eights.words<std::uint8_t>(1) == packed(x, 8));
  CHECK(eights.ids() == "");
  const Outcome sixteens = guest.call("sixteens", {in(x), out<std::uint8_t>(204)});
  CHECK(sixteens.words<std::uint8_t>(1) == packed(x, 16));
  CHECK(sixteens.ids() == "assumed-semantics");
  CHECK(guest.call("eights", {in(x), out<std::uint8_t>(216), number(0)}).ids() ==
        "unwritten-output");
}

TEST_CASE("bfp16 streams feed the block multiply at both shapes") {
  const Guest guest(aie2p, R"(extern "C" void f(uint8* x, uint8* y, v64accfloat* z) {
    auto* p = (v64bfp16ebs8_unaligned*)x;
    auto* q = (v128bfp16ebs8_unaligned*)y;
    fifo_state_t s, t;
    fifo_ld_reset(p, s);
    fifo_ld_reset(q, t);
    const v64bfp16ebs8 a0 = fifo_ld_pop(p, s), a1 = fifo_ld_pop(p, s);
    const v128bfp16ebs8 b = fifo_ld_pop(q, t);
    z[0] = mac_8x8_8x8T(a1, extract_v64bfp16ebs8(b, 1), mul_8x8_8x8T(a0, extract_v64bfp16ebs8(b, 0)));
    z[1] = mul_4x8_8x16T(shuffle(a0, T256_2x2_hi | T32_2x2_hi), b);
  })");
  const Words x = floats(2, 128), y = floats(3, 128);
  const auto block = [](const Words& from, unsigned index) {
    return to_block(std::span(from).subspan(8 * index, 8), Rounding::conv_even);
  };
  const Outcome outcome = guest.call({in(packed(x, 8)), in(packed(y, 8)), out<Word>(128)});
  CHECK(outcome.ids() == "");
  const Words z = outcome.words<Word>(2);
  for (unsigned i = 0; i < 64; ++i) {
    const Word first = block_mac(block(x, i / 8), block(y, i % 8), {});
    CHECK(z[i] == block_mac(block(x, 8 + i / 8), block(y, 8 + i % 8), {first}));
    CHECK(z[64 + i] == block_mac(block(x, 4 + i / 16), block(y, i % 16), {}));
  }
}

TEST_CASE("a bfp16 stream that runs dry or leaves its buffer is reported") {
  const Guest guest(aie2p, R"(extern "C" void f(uint8* x, v64int8* y, int pops) {
    auto* p = (v64bfp16ebs8_unaligned*)x;
    fifo_state_t state;
    fifo_ld_reset(p, state);
    for (int i = 0; i < pops; ++i) y[i] = fifo_ld_pop(p, state).mantissa;
  })");
  const auto ids = [&](unsigned vectors, unsigned offset, unsigned pops) {
    return guest.call({in(Bytes(72 * vectors), offset), out<std::uint8_t>(64 * pops), number(pops)})
        .ids();
  };
  CHECK(ids(8, 0, 8) == "");
  CHECK(ids(9, 0, 9) == "assumed-semantics");
  CHECK(ids(8, 8, 8) == "assumed-semantics");
  CHECK(ids(2, 0, 3) == "out-of-bounds");
}

TEST_CASE("a FIFO's window is an assumption, and only a whole one is modelled") {
  const char* kernel = R"(extern "C" void f(uint8* x, v64uint8* y, int start) {
    auto* p = (v64uint8*)(x + start);
    fifo_state_t state;
    state.pos = 0;
    y[0] = fifo_ld_popx(p, state, 0, MASK);
    y[1] = fifo_ld_pop(p, state);
  })";
  const Guest guest(aie2p, kernel, {""}, {"MASK=63"});
  Bytes x(192);
  std::iota(x.begin(), x.end(), 0);
  const Outcome outcome = guest.call({in(x), out<std::uint8_t>(128), number(8)});
  CHECK(outcome.words<std::uint8_t>(1) == Bytes(x.begin() + 8, x.begin() + 136));
  CHECK(outcome.ids() == "assumed-semantics");
  CHECK_THROWS_WITH(Guest(aie2p, kernel, {""}, {"MASK=31"}),
                    doctest::Contains("'fifo_ld_popx' is not modelled"));
}

TEST_CASE("plain streams copy between any alignments, and step in one, two and three dimensions") {
  const Guest guest(aie2p, R"(extern "C" void f(uint16* x, uint16* y) {
    auto* __restrict p = (v32uint16*)x;
    auto* q = (v32uint16*)y;
    fifo_state_t s, t;
    s.pos = t.pos = 0;
    addr_t count = 0, count1 = 0, count2 = 0;
    for (int i = 0; i < 8; ++i) {
      fifo_ld_fill(p, s);
      fifo_st_push(q, i == 0  ? fifo_ld_pop_1d_byte(p, s, 2)
                      : i < 3 ? fifo_ld_pop_2d_byte(p, s, 20, 1, count, 4)
                              : fifo_ld_pop_3d_byte(p, s, -200, 1, count1, 6, 1, count2, 10), t);
    }
    fifo_st_flush_1d_byte(q, t, 0);
  })");
  const Outcome outcome = guest.call({in(counting<Half>(512), 6), out<Half>(256, 22)});
  CHECK(outcome.ids() == "");
  std::vector<Half> expected;
  unsigned at = 0;
  for (const int step : {2, 4, 20, 6, 10, 6, -200, 0}) {
    for (unsigned lane = 0; lane < 32; ++lane) expected.push_back(at++);
    at += step / 2;
  }
  CHECK(outcome.words<Half>(1) == expected);
}

}  // namespace tilesim::float_oracle
