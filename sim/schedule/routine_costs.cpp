#include "sim/schedule/routine_costs.hpp"

#include <utility>

namespace tilesim::schedule {

std::uint32_t routine_cycles(std::string_view name) {
  // The first fragment found in the name decides. Each figure is the length of the usual path
  // through a soft-float routine, where every branch has five delay slots.
  static constexpr std::pair<std::string_view, std::uint32_t> costs[] = {
      {"divdf", 700}, {"muldf", 220}, {"adddf", 180}, {"subdf", 180}, {"divsf", 200}, {"mulsf", 90},
      {"muldi", 30},  {"divdi", 600}, {"moddi", 600}, {"divsi", 32},  {"modsi", 32},  {"__", 45},
      {"mem", 20},    {"str", 20},    {"fmin", 60},   {"fmax", 60},   {"floor", 60},  {"ceil", 60},
      {"round", 60},  {"trunc", 60},  {"rint", 60},   {"abs", 10},    {"sqrt", 400},
  };
  for (const auto& [fragment, cycles] : costs) {
    if (name.find(fragment) != std::string_view::npos) return cycles;
  }
  return 1500;  // printf, or a libm function: a polynomial in soft floats.
}

}  // namespace tilesim::schedule
