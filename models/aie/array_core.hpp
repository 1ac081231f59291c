#pragma once

#include "models/aie/cascade.hpp"
#include "models/aie/core.hpp"
#include "models/aie/lock.hpp"
#include "models/aie/stream.hpp"

namespace tilesim::models::aie {

class ArrayTile;

/// A core with its ways into the array. Each use of one first lets the array catch up.
class ArrayCore final : private Program, private Ports {
 public:
  /// How far a core may run ahead of the array between two uses of its ports.
  static constexpr std::uint64_t quantum_cycles = 10'000;

  Activity activity;
  StreamInput input;
  StreamOutput output;
  Cascade cascade_in;
  Cascade* cascade_out = &dead_end_;

  ArrayCore(ArrayTile& tile, ArrayProgram& program, const Timing& timing);

  void enable();

 private:
  void run(CoreServices& core) override;

  std::span<std::uint8_t> memory(unsigned side) override;
  void note_access(unsigned side, std::uint32_t address, std::uint32_t bytes, bool writes,
                   const void* origin) override;
  void acquire(unsigned lock, int request) override;
  void release(unsigned lock, int amount) override;
  void put_stream(std::uint32_t word, bool is_last) override;
  std::uint32_t get_stream() override;
  void put_cascade(const CascadeWord& word) override;
  CascadeWord get_cascade() override;

  [[nodiscard]] ArrayTile* neighbour(unsigned side) const;
  [[nodiscard]] Lock& lock_for(unsigned id) const;
  template <class Work>
  void in_step(const Work& work);

  ArrayTile& tile_;
  ArrayProgram& program_;
  const Timing& timing_;
  Port port_;
  Core core_;
  CoreServices* services_ = nullptr;
  Cascade dead_end_{0};
  bool is_enabled_ = false;
  sc_core::sc_event enabled_;
};

}  // namespace tilesim::models::aie
