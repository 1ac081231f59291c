#pragma once

#include <vector>

#include "models/aie/cycles.hpp"

namespace tilesim::models::aie {

class Sleeper;

/// One SystemC process that resumes routines when they are due, in the order that they were woken.
/// An array has hundreds of DMA channels, and a thread for each would cost more than their work.
class Agenda : public sc_core::sc_module {
 public:
  /// Whether a routine may reach a TLM target that calls wait(), which holds up all the others.
  /// If none does, clear this before the simulation starts, and a quicker method serves them.
  bool may_block = true;

  explicit Agenda(const sc_core::sc_module_name& name) : sc_module(name) {}

  /// Blocks the caller's thread for as long as such a target holds up a routine.
  void await_target() const {
    while (is_resuming_) spend(1);
  }

  void add(Sleeper& sleeper, std::uint64_t cycles);
  void remove(const Sleeper& sleeper);

 private:
  struct Entry {
    std::uint64_t cycle;
    Sleeper* sleeper;
  };

  void before_end_of_elaboration() override;
  void serve();
  void resume_due();
  void await_next();

  std::vector<Sleeper*> now_;  // Null once it has been resumed or removed.
  std::vector<Entry> later_;   // The last is the first to be due.
  bool is_serving_ = true;     // Or about to.
  bool is_resuming_ = false;
  sc_core::sc_event due_;
};

}  // namespace tilesim::models::aie
