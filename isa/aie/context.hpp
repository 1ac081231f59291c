#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "isa/aie/architecture.hpp"
#include "isa/aie/modes.hpp"
#include "isa/aie/register.hpp"

namespace tilesim::aie {

/// A tile address in the low 20 bits. The high half says which buffer the pointer was made from,
/// and is zero when that is unknown, as for an address taken from a vector lane.
struct Pointer {
  static constexpr std::uint32_t address_mask = (1U << 20) - 1;

  std::uint64_t bits = 0;

  [[nodiscard]] std::uint32_t address() const { return bits & address_mask; }
  [[nodiscard]] Pointer operator+(std::int32_t bytes) const { return {bits + bytes}; }
  [[nodiscard]] Pointer rounded_down(unsigned boundary) const {
    return {bits - address() % boundary};
  }
};

/// Tile memory as an operation sees it. Addresses are taken as given: truncation is the caller's.
class Memory {
 public:
  enum class Purpose {
    exact,     ///< The kernel wants these very bytes, so they must lie inside its buffer.
    covering,  ///< Aligned vectors around the bytes that it wants, which may pass the buffer's end.
  };

  virtual void read(Pointer from, std::span<std::uint8_t> bytes, Purpose purpose) = 0;
  virtual void write(Pointer to, std::span<const std::uint8_t> bytes, Purpose purpose) = 0;

  /// Checks the bounds of the bytes that some `covering` accesses are after. It moves no data.
  virtual void mean_to_read(Pointer from, unsigned size) = 0;
  virtual void mean_to_write(Pointer to, unsigned size) = 0;

 protected:
  ~Memory() = default;
};

/// A warning about a result, which becomes a finding at the kernel's line. Define each as a
/// constant beside the operation that raises it. One of kind `assumed_semantics` is raised for just
/// those operands on which an assumed rule decides the result.
struct Notice {
  enum class Kind {
    default_rounding,
    inexact_add,
    subnormal_conversion,
    approximate_function,
    assumed_semantics,
    address_truncation,
  };

  Kind kind;
  std::string_view what;  ///< A clause in lower case with no full stop, for the finding's message.
};

/// What an operation may see and change besides its operands.
struct Context {
  Architecture architecture = Architecture::aie2;
  Modes modes;
  Memory* memory = nullptr;
  std::uint32_t sparse_address = 0;  ///< Of the next byte in AIE2's one sparse FIFO.

  /// The result lanes that the program goes on to use. The rest are padding, and raise nothing.
  std::bitset<Register::capacity> live_lanes = std::bitset<Register::capacity>().set();
  /// What the current operation raised, each notice once.
  std::vector<const Notice*> notices;
  /// How many of its live lanes the saturation mode has clamped.
  unsigned clamped_lanes = 0;

  void raise(const Notice&&, auto...) = delete;  // A notice is known by its address.
  void raise(const Notice& notice) {
    if (std::ranges::find(notices, &notice) == notices.end()) notices.push_back(&notice);
  }
  void raise(const Notice& notice, unsigned lane) {
    if (live_lanes[lane % Register::capacity]) raise(notice);
  }
};

}  // namespace tilesim::aie
