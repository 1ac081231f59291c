// A kernel in assembly, over its twin in C++. Each is one `run` of many calls.
#include <fmt/format.h>

#include "benchmarks/ratio.hpp"
#include "sim/run/run.hpp"

namespace tilesim::benchmarks {
namespace {

using enum aie::Architecture;
using enum ElementType;

constexpr std::uint32_t calls = 256;

Buffer input(ElementType type, std::uint64_t count, unsigned seed) {
  return {Buffer::Role::param, random_array(type, count, seed)};
}

Buffer output(ElementType type, std::uint64_t count) {
  return {Buffer::Role::out, zeros(type, count)};
}

void matmul(Step& step) {
  constexpr std::int64_t steps = 120;
  step.arguments = {input(int8, 128 * steps, 0), input(int8, 128 * steps, 1), output(int32, 256),
                    steps};
}

void axpy(Step& step) {
  constexpr std::int64_t count = 8192;
  step.arguments = {input(bfloat16, count, 0), input(bfloat16, count, 1), output(bfloat16, count),
                    1.3125, count};
  step.scalar_types[3] = bfloat16;
}

void aie_machine_code(benchmark::State& state, const char* name, void (*arguments)(Step&),
                      aie::Architecture target, Tiering tiering) {
  const auto build = [&](const std::string& file) {
    return Kernel(
        {.sources = {{std::filesystem::path(TILESIM_SOURCE_DIR) / "examples/assembly" / file}},
         .target = target,
         .tiering = tiering});
  };
  const Kernel assembly = build(fmt::format("{}_{}.s", name, aie::name(target)));
  const Kernel source = build(fmt::format("{}.cc", name));
  RunRequest request{.steps = {{}}, .calls = calls};
  arguments(request.steps[0]);
  const auto run_soundly = [&](const Kernel& kernel) {
    if (run(kernel, request).error_count() != 0) state.SkipWithError("the kernel has an error");
  };
  compare(state, [&] { run_soundly(assembly); }, [&] { run_soundly(source); });
}

#define ON_BOTH_TARGETS(kernel)                                                             \
  BENCHMARK_CAPTURE(aie_machine_code, kernel##_aie2, #kernel, kernel, aie2,                 \
                    Tiering::optimised_only);                                               \
  BENCHMARK_CAPTURE(aie_machine_code, kernel##_aie2p, #kernel, kernel, aie2p,               \
                    Tiering::optimised_only);                                               \
  BENCHMARK_CAPTURE(aie_machine_code, kernel##_aie2p_baseline_tier, #kernel, kernel, aie2p, \
                    Tiering::baseline_only)

ON_BOTH_TARGETS(matmul);
ON_BOTH_TARGETS(axpy);

}  // namespace
}  // namespace tilesim::benchmarks
