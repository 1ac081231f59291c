#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

namespace tilesim::riscv {

static_assert(std::endian::native == std::endian::little, "guest words are copied as they are");

/// A view of the one block of memory that a guest can reach.
struct Ram {
  std::uint64_t base = 0;
  std::span<std::uint8_t> bytes;

  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t size) const {
    return size <= bytes.size() && address - base <= bytes.size() - size;
  }

  /// The address must be held.
  [[nodiscard]] std::uint8_t* at(std::uint64_t address) const {
    return bytes.data() + (address - base);
  }

  template <class Value>
  [[nodiscard]] std::optional<Value> read(std::uint64_t address) const {
    if (!holds(address, sizeof(Value))) return std::nullopt;
    Value value;
    std::memcpy(&value, at(address), sizeof value);
    return value;
  }

  template <class Value>
  bool write(std::uint64_t address, Value value) const {
    if (!holds(address, sizeof value)) return false;
    std::memcpy(at(address), &value, sizeof value);
    return true;
  }
};

}  // namespace tilesim::riscv
