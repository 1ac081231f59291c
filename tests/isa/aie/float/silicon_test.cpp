// Words from AIE2 devices, against the table's rows and against compiled kernels.
#include <bit>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "tests/isa/aie/float/bench.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::aie::floating {
namespace {

using namespace test;
using nlohmann::json;
using Half = std::uint16_t;
using Word = std::uint32_t;
using Architecture::aie2;

const char* const kernels = R"(
extern "C" void narrow(v16accfloat* x, v16bfloat16* y, int lanes, int mode) {
  set_rnd(mode);
  for (int i = 0; i < lanes / 16; ++i) y[i] = to_v16bfloat16(x[i]);
}
extern "C" void widen(v16bfloat16* x, v16accfloat* y, int lanes) {
  for (int i = 0; i < lanes / 16; ++i) y[i] = ups_to_v16accfloat(x[i]);
}
extern "C" void round_down(v16bfloat16* x, v16int32* y, int lanes) {
  for (int i = 0; i < lanes / 16; ++i) y[i] = bfloat16_to_int(x[i], 0);
}
extern "C" void multiply(v32bfloat16* a, v32bfloat16* b, v16accfloat* c, int lanes) {
  for (int i = 0; i < lanes / 16; ++i) c[i] = mul_4x8_8x4(a[i], b[i]);
}
extern "C" void accumulate(v32bfloat16* a, v32bfloat16* b, v16accfloat* c) {
  *c = mac_4x8_8x4(*a, *b, *c);
}
)";

std::filesystem::path captures() { return source_dir() / "../shared/data/aie2-silicon"; }

bool has_captures() {
  if (exists(captures())) return true;
  std::cout << "SKIPPED: the captures of FIM43-Redeye/xdna-emu are not at " << captures() << '\n';
  return false;
}

json edge(const std::string& name) {
  return json::parse(std::ifstream(captures() / "silicon_edge" / (name + ".json")));
}

json confirmed() {
  return json::parse(std::ifstream(captures() / "silicon_confirmed/sweep_arrays.json"));
}

/// Calls a row on each 16 result lanes' share of the inputs.
template <class Out, class... In>
std::vector<Out> by_rows(Bench& bench, Opcode row, std::size_t lanes, const In&... inputs) {
  std::vector<Out> words;
  for (std::size_t first = 0; first < lanes; first += 16) {
    const auto share = [&]<class Input>(const Input& input) {
      if constexpr (std::is_integral_v<Input>) {
        return input;
      } else {
        const std::size_t each = input.size() / lanes;
        return Input(input.begin() + first * each, input.begin() + (first + 16) * each);
      }
    };
    std::ranges::copy(bench.call<Out>(row, 16, share(inputs)...), std::back_inserter(words));
  }
  return words;
}

}  // namespace

TEST_CASE("AIE2 narrows as the device did, in every mode") {
  if (!has_captures()) return;
  const Guest guest(aie2, kernels, {"narrow"});
  const json sweeps = confirmed();
  std::size_t checked = 0;
  for (const auto& named : rounding_names) {
    const int code = static_cast<int>(named.second);
    CAPTURE(code);
    Bench bench(aie2);
    bench.choose(named.second);
    const auto check = [&](const std::vector<Word>& x, const std::vector<Half>& device) {
      const std::size_t n = device.size();
      CHECK(by_rows<Half>(bench, Opcode::to_bf16, n, x) == device);
      CHECK(guest.call({in(x), out<Half>(n), number(n), number(code)}).words<Half>(1) == device);
      checked += n;
    };
    const json edges = edge("vec_conv_bf16_edge_r" + std::to_string(code));
    const json& sweep = sweeps.at("vec_conv_bf16_r" + std::to_string(code));
    check(edges.at("input"), edges.at("silicon"));
    check(sweep.at("IN").at("values"), sweep.at("EXP").at("values"));
  }
  CHECK(checked == 960 + 4480);
}

TEST_CASE("AIE2 widens and floors subnormals as the device did") {
  if (!has_captures()) return;
  const Guest guest(aie2, kernels, {"widen", "round_down"});
  Bench bench(aie2);

  const json widened = edge("vec_convexp_bf16_denorm");
  const std::vector<Half> x = widened.at("input");
  const std::vector<Word> floats = widened.at("silicon");
  CHECK(by_rows<Word>(bench, Opcode::from_bf16, 256, x) == floats);
  CHECK(guest.call("widen", {in(x), out<Word>(256), number(256)}).words<Word>(1) == floats);

  const json floored = edge("vec_vfloor_bf16_denorm");
  const std::vector<Half> y = floored.at("input");
  const std::vector<int> integers = floored.at("silicon");
  CHECK(by_rows<int>(bench, Opcode::floor_bf16, 256, y, 0) == integers);
  CHECK(guest.call("round_down", {in(y), out<int>(256), number(256)}).words<int>(1) == integers);
}

TEST_CASE("AIE2 multiplies matrices as the device did, down to the bits of NaNs") {
  if (!has_captures()) return;
  const Guest guest(aie2, kernels, {"multiply"});
  Bench bench(aie2);
  const auto check = [&](std::size_t n, const std::vector<Half>& a, const std::vector<Half>& b,
                         const std::vector<Word>& device) {
    CHECK(by_rows<Word>(bench, Opcode::matrix_mul_bf16, n, a, b, 0U) == device);
    CHECK(guest.call({in(a), in(b), out<Word>(n), number(n)}).words<Word>(2) == device);
  };
  const json overflows = edge("vec_mac_bf16_ovf"), sweep = confirmed().at("vec_mac_bf16");
  check(864, overflows.at("input_a"), overflows.at("input_b"), overflows.at("silicon"));
  check(384, sweep.at("INA").at("values"), sweep.at("INB").at("values"),
        sweep.at("EXP").at("values"));
}

// Measured by jdominick05/ignite-xdna at 09367ce5, in its bf16 mac position probe.
TEST_CASE("AIE2 snaps each term of a mac as designed probes showed on a device") {
  struct Probe {
    Word accumulator;
    std::vector<float> a, b;
    Word device;
  };
  const Probe probes[] = {
      {0x3F800001, {1.5, -1.5}, {1.5, 1}, 0x3FE00001},
      {0x3F800003, {1.5, -1.5}, {1.5, 1}, 0x3FE00003},
      {0xBF800001, {-1.5, 1.5}, {1.5, 1}, 0xBFE00001},
      {0, {1.5, -1.5, 0x1p-12}, {1.5, 1, 0x1p-11}, 0x3F400002},
      {0, {1.5, -1.5, 0x1p-12}, {1.5, 1, 0x1p-12}, 0x3F400000},
      {0, {1.5, -1.5, 0x1p-12}, {1.5, 1, 0x1.8p-12}, 0x3F400002},
      {0x3F800001, {1.9921875, -1.5, -1.5}, {1.9921875, 1, 1}, 0x3FFC0201},
      {0x3F800001, {1.25, -1.5}, {1.5, 1}, 0x3FB00001},
      {0x3F800001, {1.5, -1}, {1.5, 2}, 0x3FA00000},
  };
  const Guest guest(aie2, kernels, {"accumulate"});
  Bench bench(aie2);
  for (const Probe& probe : probes) {
    std::vector<Half> a(32), b(32);
    for (std::size_t k = 0; k < probe.a.size(); ++k) {
      a[k] = std::bit_cast<Word>(probe.a[k]) >> 16;
      b[4 * k] = std::bit_cast<Word>(probe.b[k]) >> 16;
    }
    const std::vector<Word> c(16, probe.accumulator);
    CHECK(bench.call<Word>(Opcode::matrix_mac_bf16, 16, a, b, c, 0U)[0] == probe.device);
    const Outcome outcome = guest.call({in(a), in(b), inout(c)});
    CHECK(outcome.words<Word>(2)[0] == probe.device);
    CHECK(outcome.ids() == "");
  }
}

}  // namespace tilesim::aie::floating
