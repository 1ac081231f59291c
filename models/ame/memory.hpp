#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "isa/riscv/ram.hpp"
#include "models/ame/transaction.hpp"

namespace tilesim::models::ame {

/// RAM with a fixed latency, and no limit to the requests in flight. It grants direct access.
class Memory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Memory> socket{"socket"};

  Memory(const sc_core::sc_module_name& name, riscv::Ram ram, unsigned latency)
      : sc_module(name),
        ram_(ram),
        latency_(sc_core::sc_time::from_value(latency * ticks_per_cycle)) {
    socket.register_b_transport(this, &Memory::transport);
    socket.register_get_direct_mem_ptr(this, &Memory::grant_direct_access);
  }

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    delay += latency_;
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  bool grant_direct_access(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& grant) {
    grant.set_dmi_ptr(ram_.bytes.data());
    grant.set_start_address(ram_.base);
    grant.set_end_address(ram_.base + ram_.bytes.size() - 1);
    grant.allow_read_write();
    return true;
  }

  riscv::Ram ram_;
  sc_core::sc_time latency_;
};

}  // namespace tilesim::models::ame
