#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "isa/ame/config.hpp"
#include "isa/ame/datatype.hpp"
#include "isa/ame/ownership.hpp"

namespace tilesim::ame {

/// Bytes that start on a cache line, so that the host's widest vectors do not straddle two.
class AlignedBytes {
 public:
  /// At least that many bytes. New ones are zero.
  std::uint8_t* grow_to(std::size_t size) {
    if (lines_.size() * sizeof(Line) < size) lines_.resize(size / sizeof(Line) + 1);
    return data();
  }
  [[nodiscard]] std::uint8_t* data() { return reinterpret_cast<std::uint8_t*>(lines_.data()); }

 private:
  struct alignas(64) Line {
    std::array<std::uint8_t, 64> bytes;
  };
  std::vector<Line> lines_;
};

/// Registers lie end to end, and hold squares as `mss.rm` stores them. An operand, whether packed,
/// wide or several squares long, is therefore one run of bytes.
struct RegisterFile {
  RegisterFile(unsigned count, std::size_t register_bytes)
      : count(count), register_bytes(register_bytes) {
    bytes.grow_to(count * register_bytes);
  }

  [[nodiscard]] std::uint8_t* at(unsigned index) { return bytes.data() + index * register_bytes; }

  unsigned count;
  std::size_t register_bytes;
  AlignedBytes bytes;
  std::array<std::optional<Datatype>, 32> types;
};

/// What a new grant resets.
struct Context {
  explicit Context(const Config& config)
      : m(config.m_registers, config.register_bytes()),
        acc(config.accumulators, config.square_elements() * widest_integer.bits() / 8) {}

  [[nodiscard]] std::uint32_t& operator[](Csr csr) { return csrs[static_cast<std::size_t>(csr)]; }
  [[nodiscard]] std::uint32_t operator[](Csr csr) const {
    return csrs[static_cast<std::size_t>(csr)];
  }

  RegisterFile m, acc;
  std::array<std::uint32_t, csr_table.size()> csrs{};  ///< The writable ones.
};

struct State {
  Config config;
  unsigned xlen;
  Ownership ownership;
  Context context;
  /// Room to work in, kept so that loads, stores and matmuls do not allocate.
  AlignedBytes scratch;
};

}  // namespace tilesim::ame
