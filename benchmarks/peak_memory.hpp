#pragma once

#include <malloc.h>

#include <fstream>
#include <string>

namespace tilesim::benchmarks {

/// By how many bytes the work raises this process's resident memory, at its highest.
template <class Work>
double peak_bytes_of(Work&& work) {
  const auto peak = [] {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) continue;
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024;
  };
  malloc_trim(0);
  std::ofstream("/proc/self/clear_refs") << 5;  // Resets the peak.
  const double before = peak();
  work();
  return peak() - before;
}

}  // namespace tilesim::benchmarks
