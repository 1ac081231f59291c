#include "models/aie/npu.hpp"

#include <mutex>
#include <utility>

#include "models/aie/controller.hpp"
#include "models/aie/host_memory.hpp"
#include "models/aie/trace_network.hpp"
#include "models/simulation.hpp"

namespace tilesim::models::aie {
namespace {

using End = DispatchOutcome::End;
using Host = HostMemory::Host;

// SystemC counts picoseconds in 64 bits.
constexpr std::uint64_t longest_run = 1'000'000'000'000'000;
// The array runs on while the host wakes and submits again, which take about 50 microseconds each.
constexpr std::uint64_t cycles_between_dispatches = 200'000;
constexpr std::uint64_t cycles_between_interrupts = 100'000;

}  // namespace

struct Npu::Platform {
  Simulation simulation;
  Array array;
  HostMemory host{"host"};
  Controller controller{"controller", array};
  std::size_t cores;

  Platform(const Topology& topology, const std::map<TileId, ArrayProgram*>& programs)
      : array("array", topology, programs), cores(programs.size()) {
    // Our memory never waits. But SystemC 2.3.4 hides a method's stack from AddressSanitizer, which
    // would take a Fault there for an error.
    array.agenda.may_block = __has_feature(address_sanitizer);
    array.host_socket.bind(host.socket);
    controller.socket.bind(array.control_socket);
  }

  // Until the sequence ends, something fails, nothing can move or that cycle has come.
  void run_until(std::uint64_t end) {
    const bool was_running = !controller.has_finished();
    do {
      simulation.give_way();
      run_for(std::min(end - present_cycle(), cycles_between_interrupts));
    } while (!array.failure() && was_running != controller.has_finished() &&
             sc_core::sc_pending_activity() && present_cycle() != end);
  }

  void run_for(std::uint64_t cycles) {
    try {
      const sc_core::sc_time duration = duration_of(cycles);
      const bool is_quiet =
          sc_core::sc_is_running() && sc_core::sc_time_to_pending_activity() >= duration;
      is_quiet ? simulation.advance(duration) : simulation.run(duration);
    } catch (const sc_core::sc_report& report) {
      // By its text, since SystemC 2 and 3 give it different types.
      if (std::string_view(report.get_msg()) != "failed to allocate stack memory") throw;
      throw std::runtime_error("out of memory: each of the " + std::to_string(cores) +
                               " cores needs " + std::to_string(HostStack::bytes >> 20) +
                               " MiB of address space");
    }
  }

  void record_actors(std::uint64_t begin, DispatchOutcome& outcome) {
    try {
      array.for_each_actor([](const Port&, Activity&, StreamOutput& output) { output.settle(); });
    } catch (const Fault&) {
      if (!outcome.failure) outcome.failure = std::current_exception();
    }
    array.for_each_actor([&](const Port& port, const Activity& activity, StreamOutput&) {
      Activity part = activity.between(begin, begin + outcome.cycles);
      if (port.is_core || part[Activity::State::idle] != outcome.cycles ||
          part.state != Activity::State::idle)
        outcome.actors[port] = std::move(part);
    });
  }

  Traffic traffic() {
    Traffic paths = array.interconnect.traffic;
    std::erase_if(paths, [](const auto& path) { return path.second == 0; });
    array.for_each_actor([&](const Port&, const Activity&, const StreamOutput& output) {
      for (const Path& path : output.paths()) paths.try_emplace({output.port(), path});
    });
    return paths;
  }
};

Npu::Npu(const Topology& topology, const std::map<TileId, ArrayProgram*>& programs)
    : platform_(std::make_unique<Platform>(topology, programs)) {
  platform_->simulation.unlock();
}

Npu::~Npu() { platform_->simulation.lock(); }

DispatchOutcome Npu::run(const Dispatch& dispatch) {
  auto& [simulation, array, memory, controller, cores] = *platform_;
  const std::scoped_lock turn(simulation);
  const std::uint64_t begin = present_cycle();
  for (HostBuffer& buffer : dispatch.host)
    buffer = {buffer.bytes, std::move(buffer.watched),
              boost::dynamic_bitset<>(buffer.bytes.size() / 4)};
  memory.buffers = dispatch.host;
  memory.host = Host::waiting;
  memory.has_whole_pages = dispatch.has_whole_pages;
  array.for_each_actor([&](const Port&, Activity& activity, StreamOutput&) {
    activity.restart(begin, dispatch.records_spans);
  });
  for (auto& [path, words] : array.interconnect.traffic) words = 0;
  if (dispatch.meters.contains(0)) array.start_meters(dispatch.meters.at(0));  // Before the setup.

  DispatchOutcome outcome;
  array.dependences.start(begin);
  array.host.total = {};
  controller.start(dispatch, outcome);
  platform_->run_until(begin + std::min(dispatch.max_cycles, longest_run) + 1);
  outcome.cycles = present_cycle() - begin;
  const auto& [shared, requests] = array.host.total;
  outcome.contiguous_host_cycles = std::ranges::max(shared);
  outcome.host_cycles = std::max(std::ranges::max(shared), std::ranges::max(requests));
  outcome.failure = array.failure();
  array.controller.trail.worked(present_cycle());
  array.dependences.stop();
  platform_->record_actors(begin, outcome);
  array.stop_meters();
  if (dispatch.records_spans) outcome.traffic = platform_->traffic();
  if (controller.has_finished()) array.trace->run_on(cycles_between_dispatches / 2);
  for (const Host host : {Host::waking, Host::awake}) {
    if (!controller.has_finished() || outcome.failure || !sc_core::sc_pending_activity()) break;
    memory.host = host;
    memory.traces = array.trace->buffers();
    platform_->run_until(present_cycle() + cycles_between_dispatches / 2);
    outcome.failure = array.failure();
  }

  outcome.is_at_rest = !sc_core::sc_pending_activity();
  outcome.trace = array.trace->end_dispatch();
  outcome.overruns = std::exchange(memory.overruns, {});
  outcome.off_array = array.off_array;
  outcome.races = array.races.take_races();
  outcome.end = outcome.failure             ? End::failure
                : controller.has_finished() ? End::finished
                : outcome.is_at_rest        ? End::deadlock
                                            : End::cycle_limit;
  return outcome;
}

const DependenceGraph& Npu::dependences() const { return platform_->array.dependences; }

ArrayState Npu::state() {
  const std::scoped_lock turn(platform_->simulation);
  return platform_->array.state();
}

}  // namespace tilesim::models::aie
