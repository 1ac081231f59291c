#pragma once

#include <set>

#include "models/aie/switch_config.hpp"
#include "models/aie/trace_events.hpp"
#include "models/aie/trace_unit.hpp"

namespace tilesim::models::aie {

/// Something in a module that is raised and lowered, and of which registers make events. Each is a
/// count, so that stretches may overlap, and is asserted while that is above 0.
struct Signal {
  static constexpr unsigned first_channel = 256, first_lock = first_channel + 12 * 5,
                            first_port = first_lock + 64 * 4, count = first_port + 2 * 32 * 4;

  unsigned index;

  static constexpr Signal event(unsigned number) { return {number}; }
  /// By channel_number().
  static constexpr Signal channel(unsigned number, ChannelEvent what) {
    return {first_channel + 5 * number + static_cast<unsigned>(what)};
  }
  /// The count of `equal_to_value` is the lock's value.
  static constexpr Signal lock(unsigned number, LockEvent what) {
    return {first_lock + 4 * number + static_cast<unsigned>(what)};
  }
  /// By port_number().
  static constexpr Signal port(Side side, unsigned number, PortEvent what) {
    return {first_port + 4 * (32 * static_cast<unsigned>(side) + number) +
            static_cast<unsigned>(what)};
  }
};

/// One module's events, with the timer, the broadcasts and the trace unit that they drive. It has
/// no clock: it is given each change in the order of their cycles.
class EventModule {
 public:
  const ModuleId id;
  TraceUnit unit;
  bool is_used = false;  ///< A register of it has been written, or its trace has a flow.

  explicit EventModule(ModuleId id);

  void change(Signal signal, int step) { counts_[signal.index] += step; }
  void write(std::uint32_t offset, std::uint32_t value, std::uint64_t cycle);
  void reset();
  /// After the changes of a cycle. Returns whether the next must be evaluated, changes or none.
  bool evaluate(std::uint64_t cycle);

  /// Empty for a register that only keeps what is written.
  [[nodiscard]] std::optional<std::uint32_t> status(std::uint32_t offset,
                                                    std::uint64_t cycle) const;
  [[nodiscard]] std::uint32_t reset_value(std::uint32_t offset) const;

  /// A bit for each broadcast that it drives.
  [[nodiscard]] std::uint16_t broadcasts() const { return broadcasts_; }
  [[nodiscard]] std::uint32_t packet_header(unsigned first_column) const;
  [[nodiscard]] bool awaits_first_start() const;
  /// Whether any of these events could now change a trace.
  [[nodiscard]] bool listens_to(std::span<const unsigned> events) const;
  /// The events that its registers name, and the other things that they ask for, if not modelled.
  void add_unmodelled(std::set<std::string>& names) const;

 private:
  [[nodiscard]] std::uint32_t word(std::uint32_t offset) const { return words_[offset / 4]; }
  [[nodiscard]] unsigned event_at(std::uint32_t offset, unsigned byte = 0) const;
  [[nodiscard]] unsigned mode() const;
  [[nodiscard]] std::vector<unsigned> named_events(bool with_trace) const;

  [[nodiscard]] bool is_raised(Signal signal) const { return counts_[signal.index] > 0; }
  [[nodiscard]] bool is_asserted(unsigned event) const {
    return event != 0 && (is_raised(Signal::event(event)) || is_derived(event));
  }
  [[nodiscard]] bool is_derived(unsigned event) const;
  [[nodiscard]] bool is_any_asserted(unsigned group) const;
  [[nodiscard]] bool is_channel_asserted(unsigned index) const;
  [[nodiscard]] bool is_lock_asserted(unsigned index) const;
  [[nodiscard]] bool is_port_asserted(unsigned index) const;
  void evaluate_combos();
  void evaluate_edges();

  std::span<const Event> events_;
  std::array<int, Signal::count> counts_{};

  std::array<std::uint32_t, event_register::end / 4> words_{};
  std::array<std::uint32_t, 2> port_selection_{};
  std::array<std::uint32_t, 8> lock_selection_{};
  std::uint32_t channel_selection_ = 0;
  bool uses_counters_ = false;

  std::array<bool, 3> combos_{};
  std::array<bool, 2> edges_{}, edge_inputs_{};
  std::uint16_t broadcasts_ = 0;
  std::uint64_t timer_origin_ = 0;
};

}  // namespace tilesim::models::aie
