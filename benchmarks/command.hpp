#pragma once

#include <benchmark/benchmark.h>

#include "sim/base/files.hpp"
#include "sim/base/process.hpp"
#include "sim/base/scratch_folder.hpp"

namespace tilesim::benchmarks {

using Words = std::vector<std::string>;

inline const std::string examples = TILESIM_SOURCE_DIR "/examples/";

/// Runs tilesim with its cache in `home`, and returns its peak resident bytes.
inline double command(benchmark::State& state, const ScratchFolder& home, const Words& arguments) {
  const std::string peak = home.path() / "peak";
  Words words{"/usr/bin/env", "XDG_CACHE_HOME=" + home.path().string(),
              "time",         "--format=%M",
              "--output",     peak,
              TILESIM_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const Ended ended = run_program(words);
  if (ended.status != 0) state.SkipWithError(ended.printed.c_str());
  return 1024 * std::strtod(read_file(peak, 1024).c_str(), nullptr);
}

inline double cold_command(benchmark::State& state, const Words& arguments) {
  return command(state, ScratchFolder(), arguments);
}

}  // namespace tilesim::benchmarks
