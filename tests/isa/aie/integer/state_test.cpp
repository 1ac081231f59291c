// The rows that work on the core's modes, on counters and on memory.
#include <string>

#include "machine.hpp"

namespace tilesim::aie::integer_test {
namespace {

unsigned get(Machine& machine) {
  return machine.run(Opcode::get_rounding, word_shape).get<unsigned>(0);
}
void set(Machine& machine, unsigned code) { machine.run(Opcode::set_rounding, {}, code); }

TEST_CASE("setting a rounding mode is a choice, even of floor") {
  Machine machine;
  CHECK(get(machine) == 0);
  CHECK_FALSE(machine.modes.rounding_chosen);
  set(machine, 0);
  CHECK(machine.modes.rounding_chosen);
}

TEST_CASE("putting back the saved reset mode is no choice") {
  Machine machine;
  const unsigned reset = get(machine);
  set(machine, 12);
  SUBCASE("directly") {}
  SUBCASE("around a swap of its own") {
    const unsigned outer = get(machine);
    set(machine, 1);
    set(machine, outer);
    CHECK(machine.modes.rounding == Rounding::conv_even);
  }
  CHECK(machine.modes.rounding_chosen);
  set(machine, reset);
  CHECK_FALSE(machine.modes.rounding_chosen);
  set(machine, 0);
  CHECK(machine.modes.rounding_chosen);
}

TEST_CASE("putting back a chosen floor keeps it chosen") {
  Machine machine;
  set(machine, 0);
  const unsigned saved = get(machine);
  set(machine, 12);
  set(machine, saved);
  CHECK(machine.modes.rounding_chosen);
}

TEST_CASE("only the undefined mode codes are assumptions") {
  Machine machine;
  for (unsigned code = 0; code < 20; ++code) {
    CAPTURE(code);
    const bool rounds = code < 4 || (code >= 8 && code < 14);
    set(machine, code);
    CHECK(machine.assumed() == !rounds);
    CHECK(get(machine) == (rounds ? code : 0));

    const bool saturates = code < 2 || code == 3;
    machine.run(Opcode::set_saturation, {}, code);
    CHECK(machine.assumed() == !saturates);
    CHECK(machine.run(Opcode::get_saturation, word_shape).get<unsigned>(0) ==
          (saturates ? code : 0));
  }
}

struct LoggingMemory final : Memory {
  void read(Pointer from, std::span<std::uint8_t> bytes, Purpose purpose) override {
    note(purpose == Purpose::covering ? "cover " : "read ", from, bytes.size());
  }
  void write(Pointer to, std::span<const std::uint8_t> bytes, Purpose purpose) override {
    note(purpose == Purpose::covering ? "rewrite " : "write ", to, bytes.size());
  }
  void mean_to_read(Pointer from, unsigned size) override { note("want ", from, size); }
  void mean_to_write(Pointer to, unsigned size) override { note("change ", to, size); }

  void note(const char* what, Pointer at, unsigned size) {
    CHECK((at.bits >> 32) == 7);
    log += what + std::to_string(at.address()) + '+' + std::to_string(size) + "; ";
  }
  std::string log;
};

TEST_CASE("a granule is found by rounding down, and keeps its buffer") {
  LoggingMemory memory;
  Machine machine;
  machine.memory = &memory;
  const std::uint64_t pointer = std::uint64_t{7} << 32 | 123;
  machine.run(Opcode::mean_to_read, {}, pointer, 16);
  machine.run(Opcode::load_granule, shaped(32, 1), pointer);
  machine.run(Opcode::mean_to_write, {}, pointer, 8);
  machine.run(Opcode::store_granule, {}, pointer, shaped(16, 2));
  CHECK(memory.log == "want 123+16; cover 96+32; change 123+8; rewrite 112+16; ");
}

}  // namespace
}  // namespace tilesim::aie::integer_test
