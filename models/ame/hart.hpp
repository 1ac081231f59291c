#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <exception>

#include "models/ame/job.hpp"
#include "models/ame/pipeline.hpp"
#include "models/ame/transaction.hpp"

namespace tilesim::models::ame {

/// Runs a job on a thread of its own, ahead of the kernel's time by about a quantum at most.
class Hart : public sc_core::sc_module, private Pipeline::Ports {
 public:
  tlm_utils::simple_initiator_socket<Hart> data_socket{"data_socket"};
  tlm_utils::simple_initiator_socket<Hart> matrix_socket{"matrix_socket"};

  Hart(const sc_core::sc_module_name& name, const Job& job, const Timing& timing,
       Statistics& statistics);

  /// Throws what the host threw, which SystemC would have turned into a report of its own.
  [[nodiscard]] Stop stop() const;

 private:
  void execute();
  riscv::Ram map_memory();

  std::uint64_t fill_line(std::uint64_t address, std::uint64_t now) override;
  Offloaded offload(const ztt::Work& work, std::uint64_t now) override;
  void synchronise(std::uint64_t now) override;

  Job job_;
  unsigned line_bytes_;
  Statistics& statistics_;
  Pipeline pipeline_;
  tlm::tlm_generic_payload request_, issue_;
  Stop stop_ = Stop::by_host;
  std::exception_ptr failure_;
};

}  // namespace tilesim::models::ame
