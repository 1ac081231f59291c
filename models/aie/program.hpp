#pragma once

#include <cstdint>
#include <span>

#include "isa/aie/modes.hpp"
#include "models/aie/clock.hpp"

namespace tilesim::models::aie {

/// What a core offers to the program that runs on it.
class CoreServices {
 public:
  virtual Clock& clock() = 0;
  virtual tilesim::aie::Modes& modes() = 0;
  virtual std::span<std::uint8_t> data_memory() = 0;

  /// Lets the rest of the simulation catch up with the local clock, and moves the horizon on.
  virtual void synchronise() = 0;
  /// Whether the program has nearly filled the host's stack, and so must make no deeper call.
  [[nodiscard]] virtual bool is_host_stack_low() const = 0;

 protected:
  ~CoreServices() = default;
};

/// Anything that a core can run. It is entered once, on the core's own thread.
class Program {
 public:
  virtual void run(CoreServices& core) = 0;

 protected:
  ~Program() = default;
};

}  // namespace tilesim::models::aie
