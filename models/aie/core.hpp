#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <exception>
#include <systemc>
#include <tlm>

#include "models/aie/cycles.hpp"
#include "models/aie/host_stack.hpp"
#include "models/aie/program.hpp"

namespace tilesim::models::aie {

/// Runs one program on a thread of its own, ahead of the kernel's time by at most a quantum.
class Core : public sc_core::sc_module, private CoreServices {
 public:
  static sc_core::sc_time period() { return duration_of(1); }

  tlm_utils::simple_initiator_socket<Core> data_socket{"data_socket"};

  Core(const sc_core::sc_module_name& name, Program& program, std::uint64_t quantum);

  /// Throws what the program threw, which SystemC would have turned into a report of its own.
  void rethrow_failure() const;

 private:
  void execute();

  Clock& clock() override { return clock_; }
  tilesim::aie::Modes& modes() override { return modes_; }
  std::span<std::uint8_t> data_memory() override;
  void synchronise() override;
  [[nodiscard]] bool is_host_stack_low() const override { return host_stack_.is_low(); }

  Program& program_;
  std::uint64_t quantum_;
  HostStack host_stack_;
  Clock clock_;
  tilesim::aie::Modes modes_;
  std::exception_ptr failure_;
};

}  // namespace tilesim::models::aie
