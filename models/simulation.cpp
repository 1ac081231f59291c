#include "models/simulation.hpp"

#include <systemc>

// The SystemC library will not link without this, though we never enter through its main().
extern "C" __attribute__((weak)) int sc_main(int, char**) { return 1; }

namespace tilesim::models {
namespace {
std::mutex kernel_in_use;
}

Simulation::Simulation()
    : turn_(kernel_in_use),
      outer_(sc_core::sc_curr_simcontext),
      context_(std::make_unique<sc_core::sc_simcontext>()) {
  sc_core::sc_curr_simcontext = context_.get();
}

Simulation::~Simulation() {
  context_.reset();
  sc_core::sc_curr_simcontext = outer_;
}

void Simulation::run() { sc_core::sc_start(); }

}  // namespace tilesim::models
