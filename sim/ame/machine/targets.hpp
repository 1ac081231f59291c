#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace tilesim {

/// Each target's name, and its XLEN.
inline constexpr std::array<std::pair<std::string_view, unsigned>, 2> riscv_target_names{
    {{"rv32-ame", 32}, {"rv64-ame", 64}}};

}  // namespace tilesim
