#include "models/ame/hart.hpp"

#include <stdexcept>

#include "models/ame/core.hpp"

namespace tilesim::models::ame {
namespace {
// The host formats its reports on this stack, and the one that SystemC gives is small.
constexpr std::size_t host_stack_bytes = 1 << 20;
}  // namespace

Hart::Hart(const sc_core::sc_module_name& name, const Job& job, const Timing& timing,
           Statistics& statistics)
    : sc_module(name),
      job_(job),
      line_bytes_(timing.cache.line_bytes),
      statistics_(statistics),
      pipeline_(timing, job.hart, *this, statistics) {
  issue_.set_extension(new MatrixInstruction);  // The payload frees it.
  SC_HAS_PROCESS(Hart);
  SC_THREAD(execute);
  set_stack_size(host_stack_bytes);
}

Stop Hart::stop() const {
  if (failure_) std::rethrow_exception(failure_);
  return stop_;
}

void Hart::execute() {
  try {
    job_.ram = map_memory();
    stop_ = run_core(job_, pipeline_, statistics_);
  } catch (const sc_core::sc_unwind_exception&) {
    throw;
  } catch (...) {
    failure_ = std::current_exception();
  }
}

riscv::Ram Hart::map_memory() {
  tlm::tlm_dmi grant;
  if (!data_socket->get_direct_mem_ptr(request_, grant)) {
    throw std::logic_error("a hart needs direct access to its memory");
  }
  const std::uint64_t base = grant.get_start_address();
  return {base, {grant.get_dmi_ptr(), grant.get_end_address() - base + 1}};
}

std::uint64_t Hart::fill_line(std::uint64_t address, std::uint64_t now) {
  return transfer(data_socket, request_, now, address - address % line_bytes_, 1, line_bytes_);
}

Hart::Offloaded Hart::offload(const ztt::Work& work, std::uint64_t now) {
  MatrixInstruction& instruction = *issue_.get_extension<MatrixInstruction>();
  instruction.work = &work;
  sc_core::sc_time delay = delay_until(now);
  matrix_socket->b_transport(issue_, delay);
  return {cycle_after(delay), instruction.finished};
}

void Hart::synchronise(std::uint64_t now) { wait(delay_until(now)); }

}  // namespace tilesim::models::ame
