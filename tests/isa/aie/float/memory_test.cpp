#include <numeric>

#include "tests/isa/aie/float/bench.hpp"

namespace tilesim::aie::floating {
namespace {

using Bytes = std::vector<std::uint8_t>;
using enum Architecture;

/// Each byte starts as the low bits of its address.
struct Rig final : Bench, Memory {
  explicit Rig(Architecture architecture) : Bench(architecture) {
    context.memory = this;
    std::iota(cells.begin(), cells.end(), 0);
  }

  void read(Pointer from, std::span<std::uint8_t> bytes, Purpose) override {
    for (unsigned i = 0; i < bytes.size(); ++i) bytes[i] = cells.at(from.address() + i);
  }
  void write(Pointer to, std::span<const std::uint8_t> bytes, Purpose) override {
    for (unsigned i = 0; i < bytes.size(); ++i) cells.at(to.address() + i) = bytes[i];
  }
  void mean_to_read(Pointer, unsigned) override {}
  void mean_to_write(Pointer, unsigned) override {}

  /// Where each of the four lanes read.
  Bytes gather(const std::vector<unsigned>& addresses, unsigned entry_bytes) {
    const Bytes read = call<std::uint8_t>(Opcode::gather, 32, addresses, 0U, entry_bytes);
    return {read[0], read[8], read[16], read[24]};
  }

  /// How many bfp16ebs8 vectors one fill is good for.
  unsigned pops_after_one_fill(Pointer at) {
    unsigned held = call<unsigned>(Opcode::fifo_fill, 1, at, 0U)[0];
    for (unsigned pops = 0;; ++pops, at = at + 72) {
      call<std::uint8_t>(Opcode::fifo_pop, 64, at, held, 8U);
      if (!silent()) return pops;
      held = call<unsigned>(Opcode::fifo_held_after_pop, 1, at, held, 8U)[0];
    }
  }

  Bytes cells = Bytes(1024);
};

}  // namespace

TEST_CASE("a gather halves the offset within a pair of banks, and odd lanes take the second") {
  Rig first(aie2), second(aie2p);
  CHECK(first.gather({0, 15, 16, 112}, 8) == Bytes{0, 16, 8, 120});
  CHECK(first.gather({4, 7, 28, 32}, 2) == Bytes{2, 18, 14, 48});
  CHECK(first.gather({8, 15, 24, 40}, 4) == Bytes{4, 20, 12, 52});
  CHECK(first.silent());
  CHECK(second.gather({0, 15, 48, 112}, 8) == Bytes{0, 32, 24, 120});
  CHECK(second.silent());
  CHECK(second.gather({4, 7, 60, 64}, 2) == Bytes{2, 34, 30, 96});
  CHECK(second.raised(Notice::Kind::assumed_semantics));
}

TEST_CASE("a gather of the last entry in memory stays inside it") {
  Rig rig(aie2);
  const auto last = static_cast<unsigned>(rig.cells.size() - 1);
  CHECK(rig.gather({0, last, 0, 0}, 2)[1] == rig.cells[last - 1]);
}

TEST_CASE("a gather reads nothing for padding lanes") {
  Rig rig(aie2);
  rig.context.live_lanes = 0xFF;
  CHECK(rig.gather({16, 0xFFFFF, 0xFFFFF, 0xFFFFF}, 8)[0] == 8);
}

TEST_CASE("a bfp16 stream runs dry sooner when it starts off a word boundary") {
  Rig rig(aie2p);
  CHECK(rig.pops_after_one_fill(Pointer{0}) == 8);
  CHECK(rig.pops_after_one_fill(Pointer{72}) == 7);
  CHECK(rig.pops_after_one_fill(Pointer{48}) == 2);
  CHECK(rig.pops_after_one_fill(Pointer{3}) == 0);
}

TEST_CASE("a pop finds an exponent before each block of mantissas") {
  Rig rig(aie2p);
  const Pointer start{0};
  CHECK(rig.call<std::uint8_t>(Opcode::fifo_pop_exponents, 8, start, 8U) ==
        Bytes{0, 9, 18, 27, 36, 45, 54, 63});
  CHECK(rig.call<std::uint8_t>(Opcode::fifo_pop_exponents, 8, start, 16U) ==
        Bytes{0, 0, 17, 17, 34, 34, 51, 51});
  for (const unsigned block : {8, 16}) {
    Bytes mantissas(64 + 64 / block);
    std::iota(mantissas.begin(), mantissas.end(), 0);
    std::erase_if(mantissas, [&](unsigned offset) { return offset % (block + 1) == 0; });
    CHECK(rig.call<std::uint8_t>(Opcode::fifo_pop, 64, start, 64U, block) == mantissas);
  }
}

TEST_CASE("exponents shuffle as transposes of the two registers together") {
  Rig rig(aie2p);
  const auto shuffled = [&](unsigned mode) {
    return rig.call<std::uint8_t>(Opcode::shuffle_exponents, 8, Bytes{0, 1, 2, 3, 4, 5, 6, 7},
                                  Bytes{8, 9, 10, 11, 12, 13, 14, 15}, mode);
  };
  CHECK(shuffled(1) == Bytes{8, 9, 10, 11, 12, 13, 14, 15});
  CHECK(shuffled(3) == Bytes{4, 5, 6, 7, 12, 13, 14, 15});
  CHECK(shuffled(4) == Bytes{0, 1, 4, 5, 8, 9, 12, 13});
  CHECK(shuffled(7) == Bytes{1, 3, 5, 7, 9, 11, 13, 15});
  CHECK(shuffled(8) == Bytes{0, 1, 8, 9, 2, 3, 10, 11});
  CHECK(shuffled(11) == Bytes{4, 12, 5, 13, 6, 14, 7, 15});
}

TEST_CASE("a push holds back the bytes past the last word boundary until the flush") {
  Rig rig(aie2p);
  const Pointer start{40};
  const auto stored = [&] { return std::count(&rig.cells[0], &rig.cells[200], 0xEE); };
  const Bytes tail = rig.call<std::uint8_t>(Opcode::fifo_push, 64, start, Bytes(64), 0U,
                                            Bytes(64, 0xEE), Bytes(8, 0xEE), 8U);
  CHECK(stored() == 24);
  const unsigned held = rig.call<unsigned>(Opcode::fifo_held_after_push, 1, start, 8U)[0];
  rig.call<std::uint8_t>(Opcode::fifo_flush, 0, start + 72, tail, held);
  CHECK(stored() == 72);
  CHECK(rig.cells[39] == 39);
  CHECK(rig.cells[112] == 112);
}

}  // namespace tilesim::aie::floating
