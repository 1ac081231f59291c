#pragma once

#include "sim/aie/binary/lift/execution.hpp"
#include "sim/aie/binary/lift/read_ahead.hpp"

namespace tilesim::binary {

/// The exposed pipeline, run while code is lifted. What is in flight at each bundle is known then,
/// so host code only has each read and each write at the cycle in which the device makes it.
class Pipeline {
 public:
  Pipeline(CoreBuilder& ir, BundleMeter& meter, ReadAhead& read_ahead, std::vector<Flight> flights)
      : flights(std::move(flights)), ir_(ir), meter_(meter), read_ahead_(read_ahead) {}

  std::vector<Flight> flights;  ///< The oldest first.

  /// Emits one cycle. Returns the jump whose last delay slot that was, if there is one.
  std::optional<Flight> issue(const aie::encoding::Bundle& bundle, std::uint32_t address);
  /// Lets all that is in flight land, in no time.
  void drain();

 private:
  std::optional<Flight> advance();
  void read_operands();
  void compute(Flight& flight);
  void begin(Flight& flight);
  Value* is_spare(const Flight& load);
  void keep_for_early_readers(const MachineRegister& mode);
  void land();
  void check_conflicts();

  CoreBuilder& ir_;
  BundleMeter& meter_;
  ReadAhead& read_ahead_;
};

}  // namespace tilesim::binary
