#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/aie/architecture.hpp"
#include "sim/data/element_type.hpp"
#include "sim/errors.hpp"

// Names as people type them.
namespace tilesim {

inline constexpr std::array<std::pair<std::string_view, aie::Architecture>, 4> aie_target_names{{
    {"aie2", aie::Architecture::aie2},
    {"npu1", aie::Architecture::aie2},
    {"aie2p", aie::Architecture::aie2p},
    {"npu2", aie::Architecture::aie2p},
}};

/// Letter case and outer spaces do not count, and '-' is '_'.
bool same_name(std::string_view a, std::string_view b);

/// "did you mean 'x'?" when one is near, or else the whole list.
std::string suggest(std::string_view typed, std::span<const std::string_view> known);

[[noreturn]] void reject_name(std::string_view typed, std::span<const std::string_view> known,
                              std::string_view what);

template <class Names>
std::vector<std::string_view> names_of(const Names& names) {
  std::vector<std::string_view> known;
  known.reserve(std::size(names));
  for (const auto& row : names) known.emplace_back(row.first);
  return known;
}

/// The value that was typed for `what`, from pairs of name and value. Throws BadRequest.
template <class Names>
auto choose(const Names& names, std::string_view typed, std::string_view what) {
  for (const auto& [name, value] : names) {
    if (same_name(name, typed)) return value;
  }
  reject_name(typed, names_of(names), what);
}

/// By NumPy's name or by C's. Throws BadRequest.
ElementType parse_type(std::string_view typed, std::string_view what);

}  // namespace tilesim
