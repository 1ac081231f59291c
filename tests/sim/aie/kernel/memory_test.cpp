#include <doctest/doctest.h>

#include <numeric>

#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::int32_t>;

template <class Word>
std::vector<Word> counting(std::size_t count) {
  std::vector<Word> words(count);
  std::iota(words.begin(), words.end(), 1);
  return words;
}

}  // namespace

TEST_CASE("a vector access drops the low address bits, by its width and the target") {
  const char* source = R"(
    template <class V> void copy(uint8* from, uint8* to, int at) { *(V*)to = *(V*)(from + at); }
    extern "C" void copy16(uint8* from, uint8* to, int at) { copy<v16uint8>(from, to, at); }
    extern "C" void copy32(uint8* from, uint8* to, int at) { copy<v32uint8>(from, to, at); }
    extern "C" void copy64(uint8* from, uint8* to, int at) { copy<v64uint8>(from, to, at); }
    extern "C" void copy128(uint8* from, uint8* to, int at) { copy<v128uint8>(from, to, at); })";
  const Bytes data = counting<std::uint8_t>(255);
  for (const Architecture target : aie::architectures) {
    const Guest guest(target, source, {"copy16", "copy32", "copy64", "copy128"});
    for (const int width : {16, 32, 64, 128}) {
      const int boundary = std::min(width, target == Architecture::aie2 ? 32 : 64);
      for (const int at : {0, 1, 15, 16, 32, 48, 64, 96}) {
        INFO(name(target), " width ", width, " at ", at);
        const Outcome outcome = guest.call("copy" + std::to_string(width),
                                           {in(data), out<std::uint8_t>(width), number(at)});
        const auto first = data.begin() + at / boundary * boundary;
        CHECK(outcome.words<std::uint8_t>(1) == Bytes(first, first + width));
        CHECK(outcome.ids() == (at % boundary == 0 ? "" : "address-truncation"));
      }
    }
  }
}

TEST_CASE("truncation is not hidden by using one lane, passing or copying a struct, or hoisting") {
  const Guest guest(Architecture::aie2p, R"(#include <aie_api/aie.hpp>
    extern "C" void lane(int* x, int* y) {
      y[0] = aie::load_v<16>(x + 8)[3];
    }
    struct Pair { v16int32 a, b; };
    extern "C" void pair(int* x, int* y) {
      *(Pair*)y = *(Pair*)(x + 8);
    }
    extern "C" void hoisted(int* restrict x, int* restrict y, int n) {
      for (int i = 0; i < n; i += 16) {
        auto weights = aie::load_v<16>(x + 8);
        aie::store_v(y + i, weights);
      }
    }
    static int first(aie::vector<int, 16> v) { return v[0]; }
    extern "C" void by_value(int* x, int* y) { y[0] = first(*(aie::vector<int, 16>*)(x + 8)); })",
                    {"lane", "pair", "hoisted", "by_value"});
  const auto expect = [](const Outcome& outcome, int first_word, unsigned line) {
    CHECK(outcome.words<std::int32_t>(1)[0] == first_word);
    REQUIRE(outcome.findings.size() == 1);
    CHECK(outcome.findings[0].trap.id == "address-truncation");
    CHECK(outcome.findings[0].place.file == "kernel.cc");
    CHECK(outcome.findings[0].place.line == line);
  };
  const Buffer x = in(counting<std::int32_t>(64));
  expect(guest.call("lane", {x, out<std::int32_t>(1)}), 4, 3);
  expect(guest.call("pair", {x, out<std::int32_t>(32)}), 1, 7);
  expect(guest.call("hoisted", {x, out<std::int32_t>(64), number(64)}), 1, 11);
  expect(guest.call("by_value", {x, out<std::int32_t>(1)}), 1, 16);
}

TEST_CASE("one bad line in an unrolled loop is one finding, with a count") {
  const Guest guest(Architecture::aie2p, R"(
    extern "C" void f(v16int32* x, v16int32* y) {
      for (int i = 0; i < 32; ++i) y[i] = x[i];
    })");
  const Outcome outcome = guest.call({in(counting<std::int32_t>(512), 32), out<std::int32_t>(512)});
  REQUIRE(outcome.findings.size() == 1);
  CHECK(outcome.findings[0].count == 32);
  CHECK(outcome.words<std::int32_t>(1)[8] == 1);
}

TEST_CASE("accesses are judged against the buffer that their pointer came from") {
  const Guest guest(Architecture::aie2, R"(
    int table[4];
    extern "C" void store(int* x, int* y, int at) { x[at] = 7; }
    extern "C" void load(int* x, int* y, int at) { y[0] = x[at]; }
    extern "C" void global(int* x, int* y, int at) { table[at] = 7; }
    extern "C" void local(int* x, int* y, int at) { volatile int a[4]; a[at] = 7; }
    extern "C" void via_integer(int* x, int* y, int at) { *(int*)(((unsigned)x + at * 4) & ~3u) = 7; })",
                    {"store", "load", "global", "local", "via_integer"});
  const auto call = [&](const char* entry, int at) {
    return guest.call(entry, {inout(Words(16)), inout(Words(16)), number(at)});
  };
  for (const char* entry : {"store", "global", "local", "via_integer"}) {
    CAPTURE(entry);
    CHECK(call(entry, 3).ids() == "");
    CHECK(call(entry, 16).ids() == "out-of-bounds");
    CHECK(call(entry, 16).error_count() == 1);
  }
  CHECK(call("store", -1).error_count() == 1);

  const Outcome leap = call("store", (0x74000 - 0x70400) / 4);  // Into the next bank's buffer.
  CHECK(leap.words<std::int32_t>(1)[0] == 7);
  CHECK(leap.findings.at(0).message.ends_with("into 'y'"));

  CHECK(call("load", 16).ids() == "out-of-bounds");
  CHECK(call("load", 16).error_count() == 0);
  CHECK(call("load", 1 << 14).error_count() == 1);
  CHECK(call("store", 1 << 18).words<std::int32_t>(0)[0] == 7);  // An address has 20 bits.
}

TEST_CASE("an unaligned access may overhang its buffer, but not overrun it") {
  for (const Architecture target : aie::architectures) {
    const Guest guest(target, R"(#include <aie_api/aie.hpp>
      extern "C" void f(uint8* x, uint8* y, int at) {
        aie::store_unaligned_v(y, aie::load_unaligned_v<32>(x + at));
      })");
    const Bytes data = counting<std::uint8_t>(37);
    const Outcome outcome = guest.call({in(data), out<std::uint8_t>(32, 3), number(5)});
    CHECK(outcome.ids() == "");
    CHECK(outcome.words<std::uint8_t>(1) == Bytes(data.begin() + 5, data.end()));
    CHECK(guest.call({in(data), out<std::uint8_t>(32), number(6)}).ids() == "out-of-bounds");
    CHECK(guest.call({in(data), out<std::uint8_t>(33), number(5)}).ids() == "unwritten-output");
  }
}

TEST_CASE("an output is poisoned before each call, and storing the poison counts") {
  const Guest guest(Architecture::aie2, R"(
    extern "C" void f(uint8* n, uint8* y) { for (int i = 0; i < *n; ++i) y[i] = i ? i : 0x55; })");
  CHECK(guest.call({in(Bytes{3}), out<std::uint8_t>(3)}).ids() == "");
  const Outcome outcome = guest.call({in(Bytes{3, 2}), out<std::uint8_t>(3)}, {{}, 2});
  CHECK(outcome.words<std::uint8_t>(1) == Bytes{0x55, 1, 2, 0x55, 1, 0x55});
  CHECK(outcome.ids() == "unwritten-output");
}

TEST_CASE("a frame that outgrows the stack corrupts the first buffer") {
  const Guest guest(Architecture::aie2p, R"(
    extern "C" void f(int* x, int* y) {
      volatile int local[272];
      for (int i = 0; i < 272; ++i) local[i] = -1;
      for (int i = 0; i < 32; ++i) y[i] = ((volatile int*)x)[i];
    })");
  const std::vector<Argument> arguments{in(counting<std::int32_t>(32)), out<std::int32_t>(32)};
  const Outcome outcome = guest.call(arguments);
  CHECK(outcome.ids() == "stack-overflow");
  CHECK(outcome.stack_bytes == 1088);
  CHECK(outcome.words<std::int32_t>(1)[15] == -1);
  CHECK(outcome.words<std::int32_t>(1)[16] == 17);
  CHECK(guest.call(arguments, {.stack_bytes = 1088}).ids() == "");
}

TEST_CASE("locals that are never alive together share the stack") {
  const Guest guest(Architecture::aie2, R"(
    extern "C" void f(int n) {
      { volatile int a[200]; a[n] = 1; }
      { volatile int b[200]; b[n] = 2; }
    })");
  CHECK(guest.call({number(0)}).stack_bytes == 800);
}

TEST_CASE("buffers lie where they are asked to, and may fill the tile") {
  const Guest guest(Architecture::aie2, R"(
    extern "C" void f(uint8* a, uint8* b, unsigned* where) {
      where[0] = (unsigned)a;
      where[1] = (unsigned)b;
    })");
  Buffer banked = in(Bytes(100), 5);
  banked.bank = 2;
  CHECK(guest.call({in(Bytes(8)), banked, out<std::int32_t>(2)}).words<std::int32_t>(2) ==
        Words{0x70400, 0x78005});
  CHECK(guest.call({in(Bytes(32768)), in(Bytes(31680)), out<std::int32_t>(2)}).ids() == "");
  CHECK_THROWS((void)guest.call({in(Bytes(32768)), in(Bytes(31681)), out<std::int32_t>(2)}));
}

TEST_CASE("a section pins a global to a bank, and buffers keep clear of it") {
  const Guest guest(Architecture::aie2, R"(
    __attribute__((section(".aie.bank0"))) int a[16] = {1};
    __attribute__((section(".aie.bank1.b"))) int b[16] = {2};
    __attribute__((section(".aie.bank3"))) int d[16] = {3};
    int anywhere[16] = {4};
    extern "C" void f(uint8* buffer, int zero, unsigned* where) {
      int* all[] = {a, b, d, anywhere};
      for (int* global : all) *where++ = (unsigned)global + global[zero]++;
      *where = (unsigned)buffer;
    })");
  const auto addresses = [&](unsigned bytes) {
    return guest.call({in(Bytes(bytes)), number(0), out<std::int32_t>(5)}).words<std::int32_t>(2);
  };
  CHECK(addresses(0x3BC0) == Words{0x73FC1, 0x74002, 0x7FF83, 0x7FFC4, 0x70400});
  CHECK(addresses(0x3BC1).back() == 0x74040);
  CHECK(addresses(0xBF40).back() == 0x74040);
  CHECK_THROWS((void)addresses(0xBF41));

  CHECK_THROWS_WITH(Guest(Architecture::aie2, R"(
    __attribute__((section(".aie.bank2"))) char big[16385];
    extern "C" void f(int at) { ++big[at]; })"),
                    doctest::Contains("what is left of bank 2 has 16384"));
}

TEST_CASE("buffers take the banks in turn, and are packed when that would not fit") {
  const Guest guest(Architecture::aie2p, R"(
    extern "C" void f(uint8* a, uint8* b, uint8* c, uint8* d, unsigned* where) {
      uint8* all[] = {a, b, c, d, (uint8*)where};
      for (int i = 0; i < 5; ++i) where[i] = (unsigned)all[i];
    })");
  const auto addresses = [&](unsigned a, unsigned b, unsigned c, unsigned d) {
    return guest
        .call({in(Bytes(a)), in(Bytes(b)), in(Bytes(c)), in(Bytes(d)), out<std::int32_t>(5)})
        .words<std::int32_t>(4);
  };
  CHECK(addresses(64, 64, 64, 64) == Words{0x70400, 0x74000, 0x78000, 0x7C000, 0x70480});
  CHECK(addresses(0x4000, 64, 64, 64) == Words{0x70400, 0x78000, 0x7C000, 0x74440, 0x78080});
  CHECK(addresses(64, 64, 64, 0xC000) == Words{0x70400, 0x70480, 0x70500, 0x70580, 0x7C5C0});
}

}  // namespace tilesim::test
