#pragma once

#include <span>

#include "sim/aie/binary/lift/core_builder.hpp"
#include "sim/aie/binary/lift/flight.hpp"

namespace tilesim::binary {

/// What data memory does in one cycle. Its loads come before its stores.
class MemoryCycle {
 public:
  MemoryCycle(CoreBuilder& ir, std::span<const Flight> flights) : ir_(ir), flights_(flights) {}

  /// Each does nothing unless the flight has such an access at its stage.
  void load(Flight& flight);
  void store(Flight& flight);

  /// Counts the flight's access as one of this cycle.
  Value* take_pointer(Flight& flight);
  /// Of the accesses so far.
  [[nodiscard]] llvm::ArrayRef<Value*> pointers() const { return pointers_; }

 private:
  [[nodiscard]] std::uint64_t granule_of(unsigned bytes) const;
  [[nodiscard]] bool realigns(unsigned bytes) const;
  Value* locate_load(Value* pointer, unsigned bytes, Value* may_stray);
  Value* is_own(Value* pointer);
  Value* recall_origin(Value* word, Value* place);
  Value* undo_under_part_words(const Flight& flight, Value* pointer, Value* host_bytes);

  CoreBuilder& ir_;
  std::span<const Flight> flights_;
  std::vector<Value*> pointers_;
};

}  // namespace tilesim::binary
