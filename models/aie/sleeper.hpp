#pragma once

#include <boost/intrusive/list.hpp>
#include <memory>

#include "models/aie/agenda.hpp"
#include "models/aie/routine.hpp"

namespace tilesim::models::aie {

/// An actor, as something that waits for one thing at a time. Its routines are resumed by an
/// agenda, or else by the SystemC thread that runs them.
class Sleeper : public boost::intrusive::list_base_hook<
                    boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
 public:
  /// What a routine awaits.
  struct [[nodiscard]] Sleep {
    Sleeper* sleeper;  ///< Null if there is nothing to wait for.

    [[nodiscard]] bool await_ready() const { return sleeper == nullptr; }
    void await_suspend(std::coroutine_handle<> routine) const { sleeper->asleep_ = routine; }
    static void await_resume() {}
  };

  explicit Sleeper(Agenda* agenda = nullptr) : agenda_(agenda) {}

  /// Until it is woken.
  Sleep sleep() { return {this}; }
  Sleep sleep_for(std::uint64_t cycles) {
    if (cycles == 0) return {nullptr};
    wake_in(cycles);
    return sleep();
  }

  void wake() { agenda_ != nullptr ? agenda_->add(*this, 0) : event().notify(); }
  /// It may come just before the sleep.
  void wake_in(std::uint64_t cycles) {
    agenda_ != nullptr ? agenda_->add(*this, cycles) : event().notify(duration_of(cycles));
  }
  void cancel_wake() { agenda_ != nullptr ? agenda_->remove(*this) : event().cancel(); }

  /// Leaves a routine to the agenda. It must catch whatever it throws.
  void adopt(Routine routine) { routine_ = std::move(routine); }
  /// Blocks the caller's thread, which needs no routine to wait for one thing.
  void block(Sleep sleep) {
    if (!sleep.await_ready()) sc_core::wait(event());
  }
  /// Blocks it until the routine is over.
  void run(Routine routine) {
    // SystemC frees a thread's stack without unwinding it, so the routine must not lie there.
    for (adopt(std::move(routine)); !routine_.is_over(); resume()) sc_core::wait(event());
    routine_.rethrow_failure();
  }
  /// Abandons its routine, and whatever that waits for.
  void reset() {
    unlink();
    cancel_wake();
    routine_ = {};
  }

 private:
  friend class Agenda;

  void resume() const { asleep_.resume(); }

  // Made on its first use, when SystemC no longer registers a name for it.
  sc_core::sc_event& event() {
    if (!event_) event_ = std::make_unique<sc_core::sc_event>();
    return *event_;
  }

  Agenda* agenda_;
  std::coroutine_handle<> asleep_;  // The innermost of the routines that `routine_` awaits.
  Routine routine_;
  std::unique_ptr<sc_core::sc_event> event_;
};

}  // namespace tilesim::models::aie
