#pragma once

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <limits>

namespace tilesim::benchmarks {

/// The CPU time that the work takes, with that of any program that it runs and waits for.
template <class Work>
double seconds_of(Work&& work) {
  const auto now = [] {
    timespec own{};
    rusage children{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    return own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec + own.tv_nsec * 1e-9 +
           (children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e-6;
  };
  const double start = now();
  work();
  benchmark::ClobberMemory();
  return now() - start;
}

/// Runs the two in turn, once in each iteration, and sets the counters `ours` and `baseline`, in
/// seconds, and their `ratio`. Each is its least time, since a busy machine only ever adds to one.
/// Reading the clocks costs about a microsecond, so repeat work that is not much longer.
template <class Ours, class Baseline>
void compare(benchmark::State& state, Ours&& ours, Baseline&& baseline) {
  double our_seconds = std::numeric_limits<double>::infinity(), baseline_seconds = our_seconds;
  while (state.KeepRunning()) {
    our_seconds = std::min(our_seconds, seconds_of(ours));
    baseline_seconds = std::min(baseline_seconds, seconds_of(baseline));
  }
  state.counters["ours"] = our_seconds;
  state.counters["baseline"] = baseline_seconds;
  state.counters["ratio"] = our_seconds / baseline_seconds;
}

}  // namespace tilesim::benchmarks
