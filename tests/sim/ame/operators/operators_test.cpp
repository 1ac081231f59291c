// ame_ops on the hart. The rules of its API are tested by tests/sim/check/ame_contracts_test.py.
#include "sim/operators/operators.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>

#include "sim/ame/operators/conformance.hpp"
#include "sim/errors.hpp"
#include "tests/sim/ame/operators/oracle.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

using namespace operators;

/// ame_ops, with any parts of it that the sources replace, on a unit that it owns.
class Rig {
 public:
  Rig(const RiscvLibrary& library, unsigned tile)
      : caller_(library, {.unit = {.tile = tile}, .timing = {}}, 64 << 20) {
    caller_.set_owned(true);
  }

  static RiscvLibrary build(unsigned xlen, std::vector<Source> sources = {}) {
    return RiscvLibrary({.sources = std::move(sources),
                         .xlen = xlen,
                         .include_dirs = {source_dir() / "ame_ops/src"},
                         .keep = api_symbols()});
  }

  /// Returns the cycles.
  std::uint64_t expect(const Answer& answer, const Operator& op, const Product& product,
                       const Placement& placement = {}, bool timing = false) {
    INFO(fmt::format("{} on RV{} at T={}: m={} n={} k={} accumulate={}", op.name(), caller_.xlen(),
                     caller_.config().unit.tile, product.m, product.n, product.k,
                     product.accumulate));
    GuestOperands in_memory(caller_, op, product, placement);
    caller_.write(ame::Csr::amefflags, 0);
    const RiscvResult result = in_memory.run(in_memory.call(), {.timing = timing});
    REQUIRE(result.ending == RiscvResult::Ending::returned);
    CHECK(result.return_value == 0);
    CHECK(in_memory.output() == answer.c);
    CHECK(caller_.read(ame::Csr::amefflags) == answer.flags);
    return result.statistics.cycles;
  }

 private:
  RiscvCaller caller_;
};

/// Lengths near a multiple of the tile, or short. The longest shrink until the oracle is quick.
Shape random_shape(std::mt19937& dice, const Operator& op, std::uint64_t tile) {
  const std::uint64_t most_terms = op.family.is_float() ? 70'000 : 5'000'000;
  const auto length = [&](std::uint64_t unit) -> std::uint64_t {
    const std::uint64_t whole = unit * (1 + dice() % 5);
    return dice() % 2 == 0 ? whole - 1 + dice() % 3 : 1 + dice() % whole;
  };
  Shape shape{length(tile), op.is_gemv ? 1 : length(tile),
              length(tile * 4 / op.family.input_bytes())};
  while (shape[0] * shape[1] * shape[2] > most_terms) {
    std::uint64_t& axis = shape[dice() % 3];
    axis = (axis + 2) / 3;
  }
  return shape;
}

/// So few that most flags stay clear, and a false one shows.
void sprinkle_edges(std::mt19937& dice, const Family& family, Product& product) {
  static constexpr std::uint32_t edges[] = {0x0000'0000, 0x8000'0000, 0x7f80'0000, 0xff80'0000,
                                            0x7fc1'0000, 0x7f81'0000, 0x0001'0000, 0x7f7f'0000};
  const unsigned dropped = 32 - 8 * family.input_bytes();
  for (Words* words : {&product.a, &product.b, &product.c}) {
    (*words)[dice() % words->size()] =
        edges[dice() % std::size(edges)] >> (words == &product.c ? 0 : dropped);
  }
  if (dice() % 3 != 0) return;
  for (Words* words : {&product.a, &product.b}) {  // Products around the least normal number.
    for (std::uint32_t& word : *words) word -= (65U << 23) >> dropped;
  }
}

TEST_CASE("ame_ops agrees with Eigen and the exact oracle on random shapes, strides and tails") {
  const RiscvLibrary rv32 = Rig::build(32), rv64 = Rig::build(64);
  std::mt19937 dice(4);
  for (const unsigned tile : supported_tiles) {
    Rig narrow(rv32, tile), wide(rv64, tile);
    for (const Operator& op : all_operators()) {
      for (int round = 0; round < 10; ++round) {
        Product product = random_probe(op, random_shape(dice, op, tile), tile, dice()).product;
        product.accumulate = dice() % 2;
        if (op.family.is_float() && round % 2 == 1) sprinkle_edges(dice, op.family, product);
        const Answer answer = oracle_answer(op.family, product);
        const Placement placement{dice() % 9, dice() % 9, dice() % 9, dice() % 2 == 0};
        narrow.expect(answer, op, product, placement);
        wide.expect(answer, op, product, placement);

        const Answer required = required_answer(op.family, product);  // What contracts go by.
        CHECK(required.c == answer.c);
        CHECK(required.flags == answer.flags);
      }
    }
  }
}

std::uint32_t random_factor(std::mt19937& dice, const Family& family) {
  const std::uint32_t one = family.is_float() ? 0x3f80'0000 : 1;
  const std::uint32_t choices[] = {
      0, one, one, static_cast<std::uint32_t>(family.is_float() ? dice() : dice() % 99 - 49)};
  return choices[dice() % std::size(choices)];
}

TEST_CASE("the extended operators agree with them too, and read nothing outside a matrix") {
  const RiscvLibrary rv32 = Rig::build(32), rv64 = Rig::build(64);
  std::mt19937 dice(5);
  const auto coin = [&] { return dice() % 2 == 0; };
  const auto padding = [&]() -> std::uint64_t { return coin() ? 0 : dice() % 5; };
  for (const unsigned tile : supported_tiles) {
    Rig narrow(rv32, tile), wide(rv64, tile);
    for (const Operator& op : extended_operators()) {
      for (int round = 0; round < (tile <= 16 ? 24 : 3); ++round) {
        Shape shape = random_shape(dice, op, tile);
        if (round % 8 == 7) shape[2] = 0;
        Product product = random_probe(op, shape, tile, dice()).product;
        if (op.family.is_float() && shape[2] != 0 && coin())
          sprinkle_edges(dice, op.family, product);
        product.scaling = {random_factor(dice, op.family), random_factor(dice, op.family)};
        const Answer answer = oracle_answer(op.family, product);
        const auto at_edge = static_cast<Placement::Object>(1 + dice() % 3);
        (coin() ? narrow : wide)
            .expect(answer, op, product,
                    {padding(), padding(), padding(), coin(), false, at_edge, coin(), coin(),
                     coin(), coin(), coin()});

        const Answer required = required_answer(op.family, product);
        CHECK(required.c == answer.c);
        CHECK(required.flags == answer.flags);
      }
    }
  }
}

/// Thin or shallow, and long enough for the kernels that only such shapes take.
Shape long_shape(std::mt19937& dice, const Operator& op, std::uint64_t tile) {
  const std::uint64_t depth = tile * 4 / op.family.input_bytes(), run = tile * depth;
  const auto up_to = [&](std::uint64_t most) { return 1 + dice() % most; };
  if (op.is_gemv && dice() % 3 == 0)
    return {6 * tile + 2 * depth + up_to(depth), 1, up_to(depth - 1)};
  if (op.is_gemv) return {tile + up_to(tile < 16 ? 80 * tile : 99), 1, depth + up_to(2 * run)};
  switch (dice() % 3) {
    case 0: return {up_to(tile - 1), run + up_to(2 * run), up_to(5)};
    case 1: return {up_to(tile - 1), up_to(6 * tile), depth + up_to(2 * depth)};
    default: return {up_to(6 * tile), 4 * tile + 2 * depth + up_to(depth), up_to(depth - 1)};
  }
}

/// Then a single +0 among the terms of a sum shows.
void make_every_term_minus_zero(const Family& family, Product& product) {
  std::ranges::fill(product.a, 0);
  std::ranges::fill(product.b, 1U << (8 * family.input_bytes() - 1));
  std::ranges::fill(product.c, 0x8000'0000);
  product.scaling = {0x3f80'0000, 0x3f80'0000};
}

TEST_CASE("they agree on long shapes that are thin or shallow") {
  const RiscvLibrary rv32 = Rig::build(32), rv64 = Rig::build(64);
  std::mt19937 dice(6);
  const auto coin = [&] { return dice() % 2 == 0; };
  const auto padding = [&]() -> std::uint64_t { return coin() ? 0 : dice() % 5; };
  for (const std::uint64_t tile : {4, 8, 16}) {
    Rig narrow(rv32, tile), wide(rv64, tile);
    for (const Operator& op : extended_operators()) {
      for (int round = 0; round < (op.is_gemv ? 16 : 24); ++round) {
        Product product = random_probe(op, long_shape(dice, op, tile), tile, dice()).product;
        if (op.family.is_float() && coin()) sprinkle_edges(dice, op.family, product);
        product.scaling = {random_factor(dice, op.family), random_factor(dice, op.family)};
        if (coin()) product.scaling->alpha = op.family.is_float() ? 0x3f80'0000 : 1;
        const auto at_edge = static_cast<Placement::Object>(1 + dice() % 3);
        const std::uint64_t gap = op.is_gemv ? 0 : padding();
        const Placement placement{padding(), gap,     coin() ? gap : 0, coin(),
                                  false,     at_edge, coin(),           round % 4 == 3};
        Rig& rig = coin() ? narrow : wide;
        rig.expect(oracle_answer(op.family, product), op, product, placement);
        if (!op.family.is_float()) continue;
        make_every_term_minus_zero(op.family, product);
        rig.expect({product.c}, op, product, placement);
      }
    }
  }
}

TEST_CASE("with no terms, C is scaled as the exact oracle says, in every range of floats") {
  const RiscvLibrary library = Rig::build(32);
  Rig rig(library, 4);
  std::mt19937 dice(6);
  const Operator op{families[3], false, true};
  for (int round = 0; round < 3000; ++round) {
    // Every third product lies near the least normal number, where tininess is judged.
    const std::uint32_t beta = round % 3 == 0 ? 0x3f7f'fff0 + dice() % 32 : dice();
    const std::uint32_t c = round % 3 == 0 ? 0x007f'fff0 + dice() % 32 : dice() >> dice() % 12;
    const Product product{1, 1, 0, true, {}, {}, {c}, Scaling{0x3f80'0000, beta}};
    rig.expect(oracle_answer(op.family, product), op, product);
  }
}

std::uint32_t hex(const nlohmann::json& text) {
  return std::stoul(text.get<std::string>(), nullptr, 16);
}

/// Every output is the witness. Its terms start at `first`, among terms of (+0) * (-0).
Product product_of(const nlohmann::json& witness, const Family& family, const Shape& shape,
                   std::uint64_t first) {
  const auto [m, n, k] = shape;
  const std::uint32_t negative_zero = 1U << (8 * family.input_bytes() - 1);
  Product product{m,
                  n,
                  k,
                  witness["add"] == 1,
                  Words(m * k),
                  Words(k * n, negative_zero),
                  Words(m * n, hex(witness["seed"]))};
  for (std::size_t term = 0; term < witness["a"].size(); ++term) {
    for (std::size_t row = 0; row < m; ++row)
      product.a[row * k + first + term] = hex(witness["a"][term]);
    std::fill_n(&product.b[(first + term) * n], n, hex(witness["b"][term]));
  }
  return product;
}

TEST_CASE("ame_ops matches the 64 witnesses in bits and flags, wherever they lie along k") {
  const auto folder = source_dir() / "../shared/data/ame";
  if (!exists(folder)) {
    std::cout << "SKIPPED: the witnesses of ruyisdk/AME-operator are not at " << folder << '\n';
    return;
  }
  const auto read = [&](const std::string& name) {
    return nlohmann::json::parse(std::ifstream(folder / name));
  };
  for (const auto& [xlen, tile] : {std::pair(32U, 4U), {64U, 4U}, {32U, 16U}, {64U, 32U}}) {
    const RiscvLibrary library = Rig::build(xlen);
    Rig rig(library, tile);
    int count = 0;
    for (const auto& [prefix, family] :
         {std::pair<std::string, Family>("fp32", families[3]), {"bf16", families[4]}}) {
      const auto witnesses = read(prefix + "-rne-witnesses.json"),
                 answers = read(prefix + "-rne-expected.json");
      const std::uint64_t depth = tile * 4 / family.input_bytes();
      for (const auto& witness : witnesses["witnesses"]) {
        const auto& answer = answers["expected"].at(witness["name"]);
        INFO(witness.dump());
        const auto expect = [&, &family = family](const Shape& shape, std::uint64_t first) {
          const Product product = product_of(witness, family, shape, first);
          rig.expect({Words(product.c.size(), hex(answer["result"])), answer["flags"]},
                     {family, shape[1] == 1}, product);
        };
        for (const std::uint64_t first :
             {std::uint64_t{0}, std::uint64_t{tile} - 1, depth - 1, 2 * depth - 1}) {
          const std::uint64_t k = first + witness["a"].size();
          expect({1, 1, k}, first);
          expect({3, 2, k}, first);
          expect({tile + 1, tile + 1, k + 1}, first);
          expect({tile + 1, 1, 3 * depth}, first);
        }
        ++count;
      }
    }
    CHECK(count == 64);
  }
}

TEST_CASE("ame_ops takes at most a fifth of the cycles of a kernel that repacks every tile") {
  for (const unsigned xlen : {32, 64}) {
    const RiscvLibrary ours = Rig::build(xlen);
    const RiscvLibrary repacking = Rig::build(xlen, {{source_dir() / "examples/ame/repacking.c"}});
    for (const Family& family : families) {
      const Operator op{family, false};
      const Product product = random_probe(op, {128, 128, 128}, 16, 0).product;
      const Answer answer = required_answer(family, product);
      CHECK(5 * Rig(ours, 16).expect(answer, op, product, {}, true) <=
            Rig(repacking, 16).expect(answer, op, product, {}, true));
    }
  }
}

/// On the medium preset at T = 16, where the array and the bus each take 16 cycles for a register.
std::uint64_t cycles_for(const RiscvLibrary& library, const Family& family, const Shape& shape) {
  const auto [m, n, k] = shape;
  const Product zeros{m, n, k, false, Words(m * k), Words(k * n), Words(m * n)};
  return Rig(library, 16).expect({zeros.c}, {family, n == 1}, zeros, {}, true);
}

TEST_CASE("ame_ops is near the roofline on large products") {
  const RiscvLibrary library = Rig::build(64);
  for (const Family& family : families) {
    INFO(family.suffix);
    const std::uint64_t size = family.input_bytes();
    CHECK(0.9 * cycles_for(library, family, {512, 512, 512}) <= 512 * 512 * 512 * size / 1024);
    CHECK(0.85 * cycles_for(library, family, {1024, 1, 1024}) <= 1024 * 1024 * size / 64);
  }
}

TEST_CASE("a product with one short axis costs at most twice the whole tiles around it") {
  const RiscvLibrary library = Rig::build(64);
  for (const Family& family : families) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Shape shape{512, 512, 512};
      shape[axis] = 16;
      const std::uint64_t whole = cycles_for(library, family, shape);
      for (const std::uint64_t length : {4, 7, 15}) {
        INFO(family.suffix << ", with " << length << " on axis " << axis);
        shape[axis] = length;
        CHECK(cycles_for(library, family, shape) <= 2 * whole);
      }
    }
  }
}

TEST_CASE("so does one with few rows at an odd pitch, or with few terms and a wide B") {
  const RiscvLibrary library = Rig::build(64);
  for (const Family& family : families) {
    for (const auto& [thin, whole] : {std::pair<Shape, Shape>{{4, 333, 777}, {16, 336, 784}},
                                      {{12, 333, 777}, {16, 336, 784}},
                                      {{9, 4099, 5}, {16, 4112, 16}},
                                      {{64, 2050, 27}, {64, 2064, 64}},
                                      {{64, 2050, 9}, {64, 2064, 64}}}) {
      INFO(fmt::format("{}: {} x {} x {}", family.suffix, thin[0], thin[1], thin[2]));
      CHECK(cycles_for(library, family, thin) <= 2 * cycles_for(library, family, whole));
    }
  }
}

template <class Word>
Array array(ElementType type, const std::vector<Word>& words, std::vector<std::uint64_t> shape) {
  return {type, in(words).data.bytes, std::move(shape)};
}

TEST_CASE("ame_ops runs on a unit with the specification's CSR numbers") {
  const AmeOperators operators(64, {.unit = {.csrs = ame::specified_csrs}, .timing = {}});
  const auto floats = [](const std::vector<float>& words, std::vector<std::uint64_t> shape) {
    return array(ElementType::float32, words, std::move(shape));
  };
  const Array two = floats({2}, {1, 1}), huge = floats({3e38F}, {1, 1});
  CHECK(operators.gemm(two, two, {}, {.alpha = 3}).c.bytes == floats({12}, {}).bytes);
  CHECK(operators.gemm(floats({}, {1, 0}), floats({}, {0, 1}), huge, {.beta = 2}).flags == 5);
}

TEST_CASE("ame_ops multiplies the host's arrays") {
  using enum ElementType;
  const AmeOperators operators(32);
  const Array a = array<std::int8_t>(int8, {1, 2, 3, -4, 5, -6}, {2, 3});
  const Array b = array<std::int8_t>(int8, {7, -8, 9, 10, 11, -12}, {3, 2});
  const AmeProduct product = operators.gemm(a, b, array<int>(int32, {100, 0, 0, 1}, {2, 2}));
  CHECK(product.c.bytes == array<int>(int32, {158, -24, -49, 155}, {}).bytes);
  CHECK(product.c.shape == std::vector<std::uint64_t>{2, 2});
  CHECK(product.status == Status::ok);
  CHECK(product.statistics.cycles > product.statistics.instructions);

  const Array huge = array<float>(float32, {3e38F, 3e38F}, {1, 2});
  const AmeProduct overflowed = operators.gemv(huge, array<float>(float32, {1, 1}, {2}));
  CHECK(overflowed.c.bytes == array<float>(float32, {INFINITY}, {}).bytes);
  CHECK(overflowed.flags == 5);

  CHECK(operators.gemm({int8, {}, {2, 0}}, {int8, {}, {0, 1}}).c.bytes ==
        std::vector<std::uint8_t>(8));
  CHECK(AmeOperators(64, {.unit = {.tile = 2}, .timing = {}}).gemm(a, b).status ==
        Status::unsupported);
  CHECK_THROWS_WITH_AS((void)operators.gemm(a, a),
                       "b must be int8 of shape (3, 3), not int8 of shape (2, 3)", BadRequest);
  CHECK_THROWS_AS((void)operators.gemm(array<short>(int16, {1}, {1, 1}), b), BadRequest);
}

}  // namespace
}  // namespace tilesim::test
