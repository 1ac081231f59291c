#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <systemc>
#include <tlm>
#include <vector>

#include "models/aie/memory_map.hpp"

namespace tilesim::models::aie {

/// A tile's 64 KB, addressed from zero. It starts zeroed, and grants direct access.
class DataMemory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<DataMemory> socket{"socket"};

  explicit DataMemory(const sc_core::sc_module_name& name);

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  bool grant_direct_access(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& grant);

  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(data_memory_bytes);
};

}  // namespace tilesim::models::aie
