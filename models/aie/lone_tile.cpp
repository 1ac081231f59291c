#include "models/aie/lone_tile.hpp"

#include <pthread.h>

#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "models/aie/host_stack.hpp"
#include "models/aie/memory_map.hpp"
#include "models/fork_gate.hpp"
#include "models/interrupt.hpp"

namespace tilesim::models::aie {
namespace {

// How often a program comes up for air, and so notices an interrupt or a fork.
constexpr std::uint64_t quantum_cycles = 1'000'000;

class LoneCore final : public CoreServices {
 public:
  Clock& clock() override { return clock_; }
  tilesim::aie::Modes& modes() override { return modes_; }
  std::span<std::uint8_t> data_memory() override { return memory_; }
  void synchronise() override { clock_.horizon = clock_.cycle + quantum_cycles; }
  [[nodiscard]] bool is_host_stack_low() const override { return stack_.is_low(); }

 private:
  Clock clock_;
  tilesim::aie::Modes modes_;
  // So that no vector of the guest's straddles two of the host's cache lines.
  alignas(64) std::array<std::uint8_t, data_memory_bytes> memory_{};
  HostStack stack_;
};

struct Job {
  Program& program;
  const std::atomic<bool>* interrupt = interrupt_flag();
  std::exception_ptr failure = {};
};

void* perform(void* given) {
  Job& job = *static_cast<Job*>(given);
  const Busy busy;
  if (job.interrupt != nullptr) interrupt_on(*job.interrupt);
  try {
    LoneCore core;
    job.program.run(core);
  } catch (...) {
    job.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

// On a thread of its own, so that how deep a kernel may recurse does not depend on who calls.
void run_on_lone_tile(Program& program) {
  check_interrupt();
  Job job{program};
  const Idle waiting;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, HostStack::bytes);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, perform, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    throw std::runtime_error("out of memory: a core needs a thread with " +
                             std::to_string(HostStack::bytes >> 20) + " MiB of address space");
  }
  pthread_join(thread, nullptr);
  if (job.failure) std::rethrow_exception(job.failure);
}

}  // namespace tilesim::models::aie
