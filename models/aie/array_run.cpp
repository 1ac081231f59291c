#include "models/aie/array_run.hpp"

#include <stdexcept>

#include "models/aie/array.hpp"
#include "models/simulation.hpp"

namespace tilesim::models::aie {
namespace {

using End = ArrayOutcome::End;

// SystemC counts picoseconds in 64 bits.
constexpr std::uint64_t longest_run = 1'000'000'000'000'000;

// All readers share one bandwidth.
class HostMemory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<HostMemory> socket{"socket"};

  HostMemory(const sc_core::sc_module_name& name, std::vector<HostBuffer>& buffers,
             const Timing& timing)
      : sc_module(name), buffers_(buffers), rate_(timing.host_read_bytes_per_cycle) {
    socket.register_b_transport(this, &HostMemory::transport);
    for (HostBuffer& buffer : buffers) buffer.written.assign(buffer.bytes.size() / 4, false);
  }

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const std::uint64_t index = payload.get_address() / host_address(0) - 1;
    const std::uint64_t offset = payload.get_address() % host_address(0);
    const unsigned length = payload.get_data_length();
    if (index >= buffers_.size() || offset + length > buffers_[index].bytes.size()) {
      payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
      return;
    }
    HostBuffer& buffer = buffers_[index];
    if (payload.is_read()) {
      std::copy_n(&buffer.bytes[offset], length, payload.get_data_ptr());
      const std::uint64_t now = present_cycle();
      booked_bytes_ = std::max(booked_bytes_, now * rate_) + length;
      delay += duration_of(booked_bytes_ / rate_ - now);
    } else {
      std::copy_n(payload.get_data_ptr(), length, &buffer.bytes[offset]);
      for (unsigned at = 0; at < length; at += 4) buffer.written[(offset + at) / 4] = true;
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::vector<HostBuffer>& buffers_;
  unsigned rate_;
  std::uint64_t booked_bytes_ = 0;
};

class Controller : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Controller> socket{"socket"};
  bool has_finished = false;

  Controller(const sc_core::sc_module_name& name, Array& array, const ArrayJob& job,
             ArrayOutcome& outcome)
      : sc_module(name), array_(array), job_(job), outcome_(outcome) {
    SC_HAS_PROCESS(Controller);
    SC_THREAD(run);
  }

 private:
  void run() {
    for (const Command& command : job_.setup) obey(command);
    is_set_up_ = true;
    for (const Command& command : job_.sequence) {
      spend(array_.topology.device.timing.register_write);
      obey(command);
      ++outcome_.commands_done;
    }
    has_finished = true;
    sc_core::sc_pause();
  }

  void obey(const Command& command) {
    ArrayTile& tile = *array_.find(tile_at(command.address));
    const Register target = register_at(command.address);
    if (command.kind == Command::Kind::take_token) {
      tile.channels[target.index].take_token();
      return;
    }
    sc_core::sc_time delay;
    std::uint32_t old = 0;
    transfer(socket, tlm::TLM_READ_COMMAND, command.address, {&old, 1}, delay);
    std::uint32_t value = (old & ~command.mask) | (command.value & command.mask);
    if (target.kind == Register::Kind::descriptor && value != old &&
        std::ranges::any_of(tile.channels, [&](const DmaChannel& channel) {
          return channel.will_read(target.index);
        })) {
      outcome_.early_rewrites.push_back(outcome_.commands_done);
    }
    if (target.kind == Register::Kind::memory && value != old && is_set_up_)
      array_.races.note(tile.id, target.index, sizeof value, {{}, true}, array_.controller);
    if (target.kind == Register::Kind::queue && tile.channels[target.index].is_full())
      outcome_.full_queues.push_back(outcome_.commands_done);
    transfer(socket, tlm::TLM_WRITE_COMMAND, command.address, {&value, 1}, delay);
  }

  Array& array_;
  const ArrayJob& job_;
  ArrayOutcome& outcome_;
  bool is_set_up_ = false;
};

void record_state(ArrayTile& tile, ArrayOutcome& outcome) {
  const auto closed = [&](Activity& activity) {
    activity.enter(activity.state, outcome.cycles);
    return std::move(activity);
  };
  if (tile.core) outcome.cores[tile.id] = closed(tile.core->activity);
  for (DmaChannel& channel : tile.channels) {
    if (channel.activity.since != 0 || channel.activity.state != Activity::State::idle) {
      outcome.channels[channel.port] = closed(channel.activity);
    }
  }
  for (unsigned index = 0; index < tile.locks.size(); ++index) {
    outcome.locks[{tile.id, index}] = tile.locks[index].value();
  }
}

}  // namespace

ArrayOutcome run_on_array(ArrayJob& job) {
  Simulation simulation;
  ArrayOutcome outcome;
  Array array("array", job.topology, job.programs);
  HostMemory host("host", job.host, job.topology.device.timing);
  Controller controller("controller", array, job, outcome);
  array.host_socket.bind(host.socket);
  controller.socket.bind(array.control_socket);
  try {
    simulation.run(duration_of(std::min(job.max_cycles, longest_run) + 1));
  } catch (const sc_core::sc_report& report) {
    if (std::string_view(report.get_msg_type()) != sc_core::SC_ID_STACK_SETUP_FAILED_) throw;
    throw std::runtime_error("out of memory: each of the " + std::to_string(job.programs.size()) +
                             " cores needs " + std::to_string(Core::host_stack_bytes >> 20) +
                             " MiB of address space");
  }

  outcome.cycles = present_cycle();
  outcome.failure = array.failure();
  outcome.off_array = array.off_array;
  outcome.races = array.races.races();
  outcome.end = outcome.failure                  ? End::failure
                : controller.has_finished        ? End::finished
                : sc_core::sc_pending_activity() ? End::cycle_limit
                                                 : End::deadlock;
  for (const TileId id : job.topology.tiles) record_state(*array.find(id), outcome);
  return outcome;
}

}  // namespace tilesim::models::aie
