#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "machine.hpp"

namespace tilesim::aie::integer_test {
namespace {

using Bytes = std::vector<int>;

/// Each byte holds its own number, counted from `first`.
Register counting(int first, unsigned lane_size = 1) {
  Register made = shaped(64, lane_size);
  std::iota(made.bytes.begin(), made.bytes.begin() + 64, first);
  return made;
}

Bytes bytes_of(const Register& vector) { return {vector.bytes.begin(), vector.bytes.begin() + 64}; }

Bytes run_of(int first, int count) {
  Bytes bytes(count);
  std::iota(bytes.begin(), bytes.end(), first);
  return bytes;
}

Bytes operator+(Bytes front, const Bytes& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

/// What the name of a mode says: read each matrix out by columns, or backwards.
Bytes shuffled_as_named(const std::string& name) {
  int bits = 0, rows = 0, columns = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the names are our own.
  REQUIRE(std::sscanf(name.c_str(), "T%d_%dx%d", &bits, &rows, &columns) == 3);
  const int width = bits / 8;
  Bytes out;
  for (int start = 0; start < 128; start += rows * columns * width) {
    for (int column = 0; column < columns; ++column) {
      for (int row = 0; row < rows; ++row) {
        const int source = name.ends_with("flip") ? columns - 1 - column : column;
        out = out + run_of(start + (row * columns + source) * width, width);
      }
    }
  }
  const auto half = out.begin() + (name.ends_with("hi") ? 64 : 0);
  return {half, half + 64};
}

/// Peano's name for each mode number.
std::vector<std::string> mode_names() {
  std::vector<std::string> names;
  const auto halves = [&](std::initializer_list<std::string> stems) {
    for (const std::string& stem : stems) names.insert(names.end(), {stem + "_lo", stem + "_hi"});
  };
  halves({"T8_64x2", "T16_32x2", "T32_16x2", "T64_8x2", "T128_4x2", "T256_2x2", "T128_2x4",
          "T64_2x8", "T32_2x16", "T16_2x32", "T8_2x64", "T512_1x2", "T16_16x4", "T16_4x16"});
  names.insert(names.end(), {"T16_8x4", "T16_4x8"});
  halves({"T32_8x4", "T32_4x8"});
  names.insert(names.end(), {"T32_4x4", "T8_8x8", "T8_16x4", "T8_4x16", "T16_1x2_flip", "T16_4x4",
                             "T16_4x2", "T16_2x4", "T16_8x2", "T16_2x8", "T16_16x2", "T16_2x16",
                             "T8_8x4", "T8_4x8", "T32_8x2", "T32_2x8", "T64_4x2", "T64_2x4"});
  halves({"T16_8x8"});
  names.insert(names.end(), {"T32_1x16_flip", "T8_1x4_flip"});
  return names;
}

TEST_CASE("each shuffle mode does what its name says, where it exists") {
  const std::vector<std::string> names = mode_names();
  for (const Architecture architecture : architectures) {
    Machine machine(architecture);
    for (unsigned mode = 0; mode < 60; ++mode) {
      CAPTURE(mode);
      const bool exists = mode < (architecture == Architecture::aie2 ? 48 : 56);
      const Register out =
          machine.run(Opcode::shuffle, counting(0), counting(0), counting(64), mode);
      CHECK(machine.assumed() == !exists);
      CHECK(bytes_of(out) == (exists ? shuffled_as_named(names.at(mode)) : Bytes(64)));
    }
  }
}

TEST_CASE("as on AIE2 silicon, a shuffle mode has six bits, and a spare one keeps a byte") {
  Machine machine(Architecture::aie2);
  const auto shuffled = [&](unsigned mode) {
    return bytes_of(machine.run(Opcode::shuffle, counting(0), counting(5), counting(69), mode));
  };
  CHECK(shuffled(0x45BAC25A) == shuffled(26));
  CHECK(shuffled(50) == run_of(5, 1) + Bytes(63));
}

TEST_CASE("a byte shift slides a window over both operands") {
  Machine machine;
  const auto shifted = [&](unsigned step, unsigned shift) {
    return bytes_of(
        machine.run(Opcode::shift_bytes, counting(0), counting(0), counting(64), step, shift));
  };
  for (int shift = 0; shift <= 64; ++shift) {
    CHECK(shifted(0, shift) == run_of(shift, 64));
    CHECK_FALSE(machine.assumed());
  }
  CHECK(shifted(1, 40) == run_of(4, 24) + run_of(64, 40));
  CHECK(shifted(3, 48) == run_of(16, 16) + run_of(64, 48));
  CHECK(shifted(4, 33) == run_of(32, 31) + run_of(64, 33));
  CHECK_FALSE(machine.assumed());

  CHECK(shifted(0, 0x5A578509) == Bytes(64));  // As on AIE2 silicon: the amount does not wrap.
  CHECK(shifted(1, 0x92EF507B) == Bytes(64));
  CHECK(shifted(0, 70) == run_of(70, 58) + Bytes(6));
  CHECK(machine.assumed());
  machine.live_lanes = 0xFFFF;
  shifted(0, 70);
  CHECK_FALSE(machine.assumed());
}

TEST_CASE("select takes the second operand where the mask is set") {
  Machine machine;
  for (const int width : {1, 2, 4}) {
    const std::uint64_t ends = 1 | std::uint64_t{1} << (64 / width - 1);
    const Register out =
        machine.run(Opcode::select, counting(0, width), counting(0), counting(64), ends);
    CHECK(bytes_of(out) ==
          run_of(64, width) + run_of(width, 64 - 2 * width) + run_of(128 - width, width));
  }
}

TEST_CASE("broadcast_128 repeats one quarter") {
  const Bytes quarter = run_of(32, 16);
  CHECK(bytes_of(Machine().run(Opcode::broadcast_128, counting(0), counting(0), 2)) ==
        quarter + quarter + quarter + quarter);
}

}  // namespace
}  // namespace tilesim::aie::integer_test
