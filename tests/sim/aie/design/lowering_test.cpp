#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/aie/design/lower/buffer_allocation.hpp"
#include "sim/aie/design/mlir/parser.hpp"

// The places expected here are those that mlir-aie's own passes give, at 4bf22b68b.
namespace tilesim::design {
namespace {

struct Lowered {
  std::string text;
  std::vector<Op> ops;
  Design design;

  explicit Lowered(std::string_view body, std::string_view device = "npu1")
      : text(fmt::format("aie.device({}) {{ {} }}", device, body)),
        ops(parse(text, "aie.mlir")),
        design(read_design(ops, "", {})) {
    allocate_buffers(design, {});
  }

  [[nodiscard]] std::string tiles() const {
    std::string all;
    for (const TileId tile : design.tiles) all += to_string(tile);
    return all;
  }
  [[nodiscard]] std::string buffers() const {
    std::vector<std::string> all;
    all.reserve(design.buffers.size());
    for (const TileBuffer& each : design.buffers)
      all.push_back(fmt::format("{}:{}", each.tile.column, *each.address));
    return fmt::to_string(fmt::join(all, " "));
  }
};

std::string logical(std::string_view name, std::string_view kind = "Core",
                    std::string_view place = "?, ?") {
  return fmt::format("%{} = aie.logical_tile<{}Tile>({})\n", name, kind, place);
}

std::string fifo(std::string_view from, std::string_view to, std::string_view depth = "2 : i32",
                 unsigned words = 16) {
  return fmt::format(
      "aie.objectfifo @{0}{1}(%{0}, {{%{1}}}, {2}) : !aie.objectfifo<memref<{3}xi32>>\n", from, to,
      depth, words);
}

std::string buffer(unsigned bytes, std::string_view attributes = "") {
  static unsigned count = 0;
  return fmt::format("%b{0} = aie.buffer(%t) {{sym_name = \"b{0}\" {1}}} : memref<{2}xi8>\n",
                     count++, attributes, bytes);
}

const std::string core = "%t = aie.tile(0, 2) aie.core(%t) { aie.end }\n";

}  // namespace

TEST_CASE("logical cores go up each column, and other tiles to the middle of their streams") {
  const Lowered lowered(logical("s", "ShimNOC") + logical("m", "Mem") + logical("a") +
                        logical("b") + logical("c", "Core", "2, ?") + logical("d", "Core", "3, 4") +
                        fifo("s", "m") + fifo("m", "a") + fifo("m", "c") + fifo("m", "d"));
  CHECK(lowered.tiles() == "(2, 0)(2, 1)(0, 2)(0, 3)(2, 2)(3, 4)");
}

TEST_CASE("logical shims share a tile while its channels last") {
  std::string text;
  for (const std::string name : {"a", "b", "c"})
    text += logical("s" + name, "ShimNOC") + logical(name) + fifo("s" + name, name);
  CHECK(Lowered(text).tiles() == "(0, 0)(0, 2)(0, 0)(0, 3)(1, 0)(0, 4)");
}

TEST_CASE("cores are placed next to those that they need") {
  CHECK(Lowered(logical("a") + logical("b") + "aie.cascade_flow(%a, %b)").tiles() ==
        "(0, 2)(1, 2)");
  CHECK(Lowered(logical("t", "Core", "2, 4") + logical("u") + R"(
          %x = aie.buffer(%t) : memref<8xi32>
          aie.core(%u) { %i = arith.constant 0 : index
                         %v = memref.load %x[%i] : memref<8xi32> aie.end })")
            .tiles() == "(2, 4)(2, 3)");
  // Four inputs and two channels: it takes a place with a neighbour on each side.
  std::string text = logical("p") + logical("q") + logical("r") + logical("s") + logical("sum");
  for (const char* name : {"p", "q", "r", "s"}) text += fifo(name, "sum");
  CHECK(Lowered(text).tiles() == "(0, 2)(0, 4)(0, 5)(1, 2)(0, 3)");
}

TEST_CASE("buffers take the banks in turn, largest first, and else follow one another") {
  const std::string five = buffer(100) + buffer(4000) + buffer(200) + buffer(8) + buffer(16000);
  CHECK(Lowered(core + five).buffers() == "0:1024 0:32768 0:49152 0:32384 0:16384");
  CHECK(Lowered(core + buffer(100) + buffer(20000) + buffer(8)).buffers() ==
        "0:21024 0:1024 0:21152");
  const std::string packed = R"(%t = aie.tile(0, 1) {allocation_scheme = "basic-sequential"})";
  CHECK(Lowered(packed + five).buffers() == "0:20200 0:16000 0:20000 0:20300 0:0");
}

TEST_CASE("a bank fills from its last fixed buffer") {
  CHECK(Lowered(core + buffer(64) + buffer(32, ", address = 8192 : i32") +
                buffer(16, ", mem_bank = 2 : i32") + buffer(48) + buffer(40))
            .buffers() == "0:8224 0:8192 0:32768 0:16384 0:32800");
}

TEST_CASE("in a memory tile an address counts for more than a bank") {
  const std::string stated = buffer(64, ", address = 65536 : i32, mem_bank = 0 : i32");
  CHECK(Lowered("%t = aie.tile(0, 1)" + stated).buffers() == "0:65536");
}

// This rule is of later releases.
TEST_CASE("on npu2 a buffer that holds a vector is aligned for one") {
  const std::string text =
      "%t = aie.tile(0, 2) aie.core(%t) { aie.end } {stack_size = 1056 : i32}\n";
  CHECK(Lowered(text + buffer(64), "npu2").buffers() == "0:1088");
  CHECK(Lowered(text + buffer(60), "npu2").buffers() == "0:1056");
}

TEST_CASE("a FIFO's objects and locks come before those of the text") {
  const Lowered lowered(core + "%s = aie.tile(0, 0) %l = aie.lock(%t) %k = aie.lock(%t, 1)" +
                        buffer(64) + fifo("s", "t"));
  CHECK(lowered.buffers() == "0:32768 0:1024 0:16384");
  std::vector<unsigned> ids(lowered.design.locks.size());
  std::ranges::transform(lowered.design.locks, ids.begin(), [](auto lock) { return *lock.index; });
  CHECK(ids == std::vector<unsigned>{3, 1, 0, 2});
}

TEST_CASE("objects spill to the emptier memory tile, and then take a low channel") {
  const Lowered lowered("%m = aie.tile(1, 1) %a = aie.tile(1, 2) %s = aie.tile(1, 0)" +
                        fifo("a", "m") + fifo("s", "m", "4 : i32", 60000));
  CHECK(lowered.buffers() == "1:0 1:240000 0:0 2:0 1:480000 1:480064 1:0 1:16384");
  CHECK(lowered.design.channel_names.at({{1, 1}, Direction::s2mm, 0}) == "sm");
}

}  // namespace tilesim::design
