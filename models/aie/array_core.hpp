#pragma once

#include "models/aie/bank_contention.hpp"
#include "models/aie/cascade.hpp"
#include "models/aie/core.hpp"
#include "models/aie/lock.hpp"
#include "models/aie/stream_output.hpp"

namespace tilesim::models::aie {

class ArrayTile;

/// A core with its ways into the array. Each use of one first lets the array catch up.
class ArrayCore final : private Program, private Ports {
  Sleeper sleeper_;

 public:
  /// How far a core may run ahead of the array between two uses of its ports.
  static constexpr std::uint64_t quantum_cycles = 10'000;

  Activity activity;
  StreamInput input;
  StreamOutput output;
  BankContention banks;

  ArrayCore(ArrayTile& tile, ArrayProgram& program);

  // Its registers.
  [[nodiscard]] std::uint32_t control() const { return control_; }
  void set_control(std::uint32_t word, Causality& by);
  [[nodiscard]] std::uint32_t status() const { return control_ | (is_done_ ? core_done_bit : 0); }

  /// The core that its cascade leads to, if that one listens this way.
  [[nodiscard]] ArrayCore* cascade_receiver() const;
  [[nodiscard]] TileId id() const { return port_.tile; }

 private:
  void run(CoreServices& core) override;

  std::span<std::uint8_t> memory(unsigned side) override;
  std::span<std::uint8_t> program_memory() override;
  void note_access(unsigned side, std::uint32_t address, std::uint32_t bytes, bool writes,
                   const void* origin) override;
  void hold(std::uint32_t address, std::uint32_t bytes, bool is_held) override;
  void acquire(unsigned lock, int request) override;
  void release(unsigned lock, int amount) override;
  void put_stream(std::uint32_t word, bool is_last) override;
  std::uint32_t get_stream() override;
  void put_cascade(const CascadeWord& word) override;
  CascadeWord get_cascade() override;
  std::uint32_t read_register(std::uint32_t address) override;
  void write_register(std::uint32_t address, std::uint32_t value) override;
  void signal_event(bool is_event1) override;
  void issue(std::span<const std::uint8_t> bundles, unsigned passes) override;

  void pulse(Activity::Pulse what) const { activity.pulse(what, services_->clock().cycle); }
  [[nodiscard]] ArrayTile* neighbour(unsigned side) const;
  [[nodiscard]] Lock& lock_for(unsigned id) const;
  template <class Work>
  void in_step(const Work& work);
  template <class Work>
  void with_bank_stalls(const Work& work);
  template <class Access>
  void use_processor_bus(std::uint32_t address, const Access& access);

  ArrayTile& tile_;
  ArrayProgram& program_;
  const Timing& timing_;
  Port port_;
  Core core_;
  CoreServices* services_ = nullptr;
  sc_core::sc_process_handle thread_;
  Cascade cascade_in_, dead_end_{0};
  std::uint32_t control_ = 0;
  bool has_started_ = false, is_done_ = false;
  VectorClock control_clock_;
  StepId controlled_by_ = 0;
  sc_core::sc_event enabled_;
};

}  // namespace tilesim::models::aie
