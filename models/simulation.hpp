#pragma once

#include <memory>
#include <mutex>

namespace sc_core {
class sc_simcontext;
class sc_time;
}  // namespace sc_core

namespace tilesim::models {

/// A SystemC kernel of its own, so that one process can run many simulations. Make the modules
/// after it, and let them go before it. SystemC's state is global, so other threads wait here.
/// While it lives, a fatal error of SystemC's is an exception, and does not end the process.
class Simulation {
 public:
  Simulation();
  ~Simulation();

  /// Returns when no process has anything left to do.
  void run();
  /// Or else after that long.
  void run(const sc_core::sc_time& limit);

 private:
  std::unique_lock<std::mutex> turn_;
  sc_core::sc_simcontext* outer_;
  unsigned outer_fatal_actions_ = 0;
  std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace tilesim::models
