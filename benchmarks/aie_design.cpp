// The 512 x 512 x 512 product on 32 cores, beside the same kernel calls on one bare core.
#include "benchmarks/command.hpp"
#include "benchmarks/ratio.hpp"
#include "sim/design/run_design.hpp"

namespace tilesim::benchmarks {
namespace {

using enum ElementType;
using Role = Buffer::Role;

constexpr std::uint64_t side = 512, tile = 64 * 64, output_tiles = 64, steps = 8;

const std::string kernels = examples + "designs/matmul.cc";

std::string write_design(const ScratchFolder& folder) {
  const std::string path = folder.path() / "matmul.mlir";
  run_program({"/bin/sh", "-c", R"(python3 "$0" > "$1")", examples + "designs/matmul.py", path});
  return path;
}

/// As whole commands: the first time, or again. The bare core skips the 64 calls of clear_tile.
void design_command(benchmark::State& state, bool is_first) {
  const ScratchFolder home;
  const Words design{"run",   write_design(home), kernels, "--arg",   "in:random",
                     "--arg", "in:random",        "--arg", "in:zeros"};
  const std::string calls = std::to_string(output_tiles * steps);
  const Words bare{"run",
                   kernels,
                   "--target=aie2p",
                   "--entry=add_product",
                   "--calls",
                   calls,
                   "--arg",
                   "in:random:4096",
                   "--arg",
                   "in:random:4096",
                   "--arg",
                   "in:zeros:4096"};
  const auto run = [&](const Words& words) {
    is_first ? cold_command(state, words) : command(state, home, words);
  };
  compare(state, [&] { run(design); }, [&] { run(bare); });
}

/// In one process, with both compiled and optimised beforehand.
void design_simulation(benchmark::State& state) {
  const ScratchFolder folder;
  const ArrayDesign design({.path = write_design(folder), .kernels = {{{kernels}}}});
  const DesignRun on_array{{Buffer{Role::in, random_array(int8, side * side, 1)},
                            Buffer{Role::in, random_array(int8, side * side, 2)},
                            Buffer{Role::out, zeros(int32, side * side)}}};

  const Kernel kernel({.sources = {{kernels}},
                       .entries = {"clear_tile", "add_product"},
                       .tiering = Tiering::optimised_only});
  const Array factors = random_array(int8, tile * output_tiles, 1);
  RunRequest bare{.calls = output_tiles};
  bare.steps.push_back({0, {Buffer{Role::out, zeros(int32, tile)}}});
  bare.steps.push_back({1, {Buffer{Role::in, factors}, Buffer{Role::in, factors}, SameBuffer{0}}});
  bare.steps.resize(1 + steps, {1, {SameBuffer{1}, SameBuffer{2}, SameBuffer{0}}});

  std::size_t errors = 0;
  compare(
      state, [&] { errors += design.run(on_array).error_count(); },
      [&] { errors += run(kernel, bare).error_count(); });
  if (errors != 0) state.SkipWithError("a run has an error");
}

BENCHMARK_CAPTURE(design_command, first, true)->Iterations(3);
BENCHMARK_CAPTURE(design_command, again, false)->Iterations(10);
BENCHMARK(design_simulation)->Iterations(10);

}  // namespace
}  // namespace tilesim::benchmarks
