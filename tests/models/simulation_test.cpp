#include "models/simulation.hpp"

#include <doctest/doctest.h>

#include <systemc>

namespace tilesim::models {
namespace {

struct Doomed : sc_core::sc_module {
  explicit Doomed(const sc_core::sc_module_name& name) : sc_module(name) {
    SC_HAS_PROCESS(Doomed);
    SC_METHOD(fail);
  }
  void fail() { SC_REPORT_FATAL(name(), "no way on"); }
};

}  // namespace

TEST_CASE("a fatal error in SystemC ends its simulation, and not the process") {
  for (int time = 0; time < 2; ++time) {
    Simulation simulation;
    const Doomed doomed("doomed");
    CHECK_THROWS_AS(simulation.run(), sc_core::sc_report);
  }
}

}  // namespace tilesim::models
