#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "sim/data/element_type.hpp"

namespace tilesim {

/// No buffer, over all its calls, may be larger.
inline constexpr std::uint64_t max_array_bytes = 1 << 30;

/// Little-endian elements in row-major order.
struct Array {
  ElementType type = ElementType::uint8;
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint64_t> shape = {};  ///< Empty for a flat array.

  [[nodiscard]] std::uint64_t count() const { return bytes.size() / traits(type).bytes; }
};

/// Reads a .npy file, or raw bytes, and refuses other formats by name. With no `type`, it is the
/// file's own, or bytes.
Array load_array(const std::filesystem::path& path, std::optional<ElementType> type);
void save_array(const std::filesystem::path& path, const Array& array);

bool is_npy(const std::filesystem::path& path);
/// Throws BadRequest if the name promises a format that save_array does not write.
void check_array_name(const std::filesystem::path& path);

Array zeros(ElementType type, std::uint64_t count);

/// Integers over their whole range, and floats uniform in (-1, 1). The same on every host.
Array random_array(ElementType type, std::uint64_t count, std::uint64_t seed);

/// The seed of one argument's data. An odd multiplier keeps one seed's apart from the next seed's.
constexpr std::uint64_t argument_seed(std::uint64_t seed, std::size_t index) {
  return seed * 0x9E3779B97F4A7C15 + index;
}

}  // namespace tilesim
