// Optimised code runs an innermost loop in strips, whose accesses and stalls are worked out once.
#include <doctest/doctest.h>
#include <llvm/Bitcode/BitcodeReader.h>

#include <random>
#include <set>

#include "sim/aie/jit/executable.hpp"
#include "sim/aie/jit/strips/strips.hpp"
#include "tests/isa/aie/float/samples.hpp"
#include "tests/sim/aie/jit/every_way.hpp"

namespace tilesim::test {
namespace {

constexpr const char* loops = R"(
  #include <aie_api/aie.hpp>
  #define LOOP(name) extern "C" void name(char* x, char* y, int from, int to, int step, int n)
  using V = aie::vector<int32, 16>;
  LOOP(pointers) {
    x += from, y += to;
  #pragma nounroll
    for (int i = 0; i < n; ++i, x += step, y += step) *(V*)y = aie::add(*(V*)x, *(V*)y);
  }
  LOOP(unrolled) {
  #pragma unroll 4
    for (int i = 0; i < 4 * n; ++i) ((int*)(y + to))[i] += ((int*)(x + from))[i];
  }
  LOOP(backwards) {
  #pragma nounroll
    for (int i = n; i > 0; --i) ((V*)(y + to))[i - 1] = *(V*)(x + from + (n - i) * step);
  }
  LOOP(wraps) {
    signed char up = x[from];
    unsigned char down = y[to];
  #pragma nounroll
    for (int i = 0; i < n; ++i, up += 3, down -= 5) y[down] += x[128 + up];
  }
  LOOP(branches) {
    int sum = 0;
  #pragma nounroll
    for (int i = 0; i < n; ++i) {
      sum += x[from + i * step];
      if (sum & 1) y[to + i] = y[sum & 63];
    }
    y[0] = sum;
  }
  extern "C" void stalls(char* restrict x, char* restrict y, int from, int to, int step, int n) {
  #pragma clang loop min_iteration_count(8) unroll(disable)
    for (int i = 0; i < n; ++i)
      ((V*)(y + to))[i] = aie::add(((V*)(x + from))[i], *(V*)(x + 12288 + i * step));
  }
  LOOP(nested) {
    for (int row = 0; row < n % 8; ++row) {
  #pragma nounroll
      for (int i = row; i < 7; ++i) y[to + 8 * row + i] += x[from + i * step];
    }
  }
  LOOP(floats) {
  #pragma nounroll
    for (int i = 0; i < n; ++i) {
      const auto* a = (const bfloat16*)(x + from) + 32 * i;
      auto* c = (float*)(y + to) + 16 * i;
      const aie::accum<accfloat, 16> sum(aie::load_v<16>(c));
      const auto result = aie::mac(sum, aie::load_v<16>(a), aie::load_v<16>(a + 16));
      aie::store_v(c, result.to_vector<float>());
    }
  })";

const std::vector<std::string> entries{"pointers", "unrolled", "backwards", "wraps",
                                       "branches", "stalls",   "nested",    "floats"};

EveryWay compile(Architecture target) {
  return EveryWay({.sources = {{"kernel.cc", {}, loops}}, .target = target, .entries = entries});
}

/// How many of the kernel's functions get a strip.
unsigned functions_with_strips(const jit::Image& image) {
  llvm::LLVMContext context;
  const auto module = llvm::cantFail(llvm::parseBitcodeFile({image.bitcode, ""}, context));
  return llvm::count_if(*module, [&](llvm::Function& function) {
    if (function.isDeclaration()) return false;
    jit::AccessChecks checks(function, image);
    return jit::run_in_strips(function, image, checks, SIZE_MAX) != 0;
  });
}

/// Ordinary bfloat16 numbers, and a few zeros, subnormals, infinities and NaNs.
std::vector<std::uint16_t> halves(float_oracle::Samples& samples, unsigned count) {
  static constexpr std::array odd{0x0000, 0x8000, 0x0001, 0x0D00, 0x7F80, 0xFFC0};
  return float_oracle::Samples::lanes<std::uint16_t>(count, [&] {
    return samples.between(0, 300) == 0 ? odd[samples.bits() % odd.size()]
                                        : samples.near(0, 3) >> 16;
  });
}

}  // namespace

TEST_CASE("strips change no word, cycle or finding" * doctest::test_suite("fast paths")) {
  for (const Architecture target : {Architecture::aie2, Architecture::aie2p}) {
    const EveryWay kernel = compile(target);
    CHECK(functions_with_strips(kernel.optimised.kernel.executable()) == entries.size());

    std::mt19937 random(7);
    const auto any_of = [&](std::initializer_list<int> values) {
      return std::data(values)[random() % values.size()];
    };
    // The large buffers span banks, so a loop's stalls change while it runs.
    float_oracle::Samples samples(3);
    const std::array buffers{halves(samples, 12000), halves(samples, 9000), halves(samples, 1000)};
    std::set<std::string> kinds;
    std::uint64_t stalls = 0;
    for (unsigned trial = 0; trial < 1000; ++trial) {
      const auto buffer = [&] { return inout(buffers.at(any_of({0, 0, 1, 1, 2}))); };
      const auto offset = [&] {
        return number(any_of({0, 0, 0, 64, 4096, 12288, 12288, 16000, 17984, 4, -64}));
      };
      const std::vector<Argument> arguments{
          buffer(),
          trial % 5 == 0 ? Argument(SameBuffer{0}) : buffer(),
          offset(),
          offset(),
          number(any_of({64, 64, 128, -64, -64, 0, 1, 96, 0x10000, INT32_MIN})),
          number(any_of({1, 2, 31, 32, 150, 281, 282, 400}))};
      const std::string& entry = entries[trial % entries.size()];
      INFO(entry, " in trial ", trial);
      RunRequest settings{.calls = 2};  // A first call may be watched for broken restrict promises.
      // A run that is cut short must stop on the same trip.
      if (random() % 3 == 0) settings.max_cycles = 1 + random() % 5000;
      const Outcome outcome = kernel.require_same(
          [&](const Guest& guest) { return guest.call(entry, arguments, settings); });
      for (const Finding& finding : outcome.findings) kinds.emplace(finding.trap.id);
      stalls += outcome.profile.cycles[Cause::bank];
    }
    CHECK(stalls > 0);
    for (const char* kind : {"address-truncation", "out-of-bounds", "cycle-limit"})
      CHECK(kinds.contains(kind));
  }
}

}  // namespace tilesim::test
