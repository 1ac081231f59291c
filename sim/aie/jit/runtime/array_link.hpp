#pragma once

#include <optional>

#include "models/aie/ports.hpp"
#include "sim/aie/jit/runtime/guest_memory.hpp"

namespace tilesim::jit {

/// Buffers that are a core's from its acquiring one lock until its releasing another.
struct Guard {
  unsigned acquired_by = 0, released_by = 0;  ///< As the core numbers its locks.
  std::vector<Extent> buffers;
  bool is_ring = false;  ///< Each count stands for the next buffer. Else any stands for them all.
  const Trap* trap = nullptr;
  std::int64_t count_per_buffer = 1;
  /// Of a ring whose buffers the core must write whole. Else it is empty.
  std::vector<std::string> names_to_fill = {};

  std::int64_t acquired = 0, released = 0;
};

/// Carries out the machine operations that reach past the core, and keeps track of what it holds.
class ArrayLink {
 public:
  /// Empty unless the row is one of those operations.
  static std::optional<unsigned> operand_count(const aie::Operation& row);

  ArrayLink(models::aie::Ports& ports, GuestMemory& memory, std::vector<Guard> guards,
            report::FindingLog& log);

  /// Tells the array's race detector of the core's accesses to those buffers.
  void watch(std::span<const Extent> buffers);

  void perform(const Site& site, const aie::Operands& operands, aie::Register& result);

  /// Where a stalled core stands. Null before its first operation.
  [[nodiscard]] const Site* latest_site() const { return latest_site_; }

 private:
  void acquire(unsigned lock, int request);
  void release(unsigned lock, int amount);
  void check_release(const Guard& guard, int amount);
  void enforce(const Guard& guard);

  models::aie::Ports& ports_;
  GuestMemory& memory_;
  std::vector<Guard> guards_;
  report::FindingLog& log_;
  const Site* latest_site_ = nullptr;
};

}  // namespace tilesim::jit
