#pragma once

#include <systemc>

#include "models/aie/core.hpp"
#include "models/aie/data_memory.hpp"

namespace tilesim::models::aie {

/// A compute tile: a core and its data memory.
class Tile : public sc_core::sc_module {
 public:
  DataMemory memory{"memory"};
  Core core;

  Tile(const sc_core::sc_module_name& name, Program& program)
      : sc_module(name), core("core", program) {
    core.data_socket.bind(memory.socket);
  }
};

}  // namespace tilesim::models::aie
