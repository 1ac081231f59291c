#include "isa/host.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace tilesim {
namespace {

HostLevel level_of_cpu() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4")) return HostLevel::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return HostLevel::avx2;
#endif
  return HostLevel::baseline;
}

HostLevel level_allowed() {
  const char* const variable = std::getenv("TILESIM_HOST");
  std::string name;
  for (const unsigned char letter : std::string(variable ? variable : "")) {
    if (!std::isspace(letter)) name += std::tolower(letter);
  }
  if (name == "baseline") return HostLevel::baseline;
  if (name == "avx2") return HostLevel::avx2;
  if (name == "avx512" || name.empty()) return HostLevel::avx512;
  throw std::invalid_argument("TILESIM_HOST must be baseline, avx2 or avx512, not '" + name + "'");
}

}  // namespace

HostLevel host_level() {
  static const HostLevel level = std::min(level_of_cpu(), level_allowed());
  return level;
}

}  // namespace tilesim
