#pragma once

#include "models/aie/stream_output.hpp"

namespace tilesim::models::aie {

class ArrayTile;

/// Reads and writes a tile's registers as the control packets on its stream ask.
class ControlPort : public sc_core::sc_module {
 public:
  ControlPort(const sc_core::sc_module_name& name, ArrayTile& tile);

  void reset();

 private:
  void serve();
  void obey(std::uint32_t word);

  ArrayTile& tile_;
  Port port_;
  Sleeper sleeper_;
  Activity activity_;
  StreamInput input_;
  StreamOutput output_;
  sc_core::sc_process_handle thread_;
};

}  // namespace tilesim::models::aie
