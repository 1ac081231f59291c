#include "models/aie/controller.hpp"

#include "models/aie/timing.hpp"
#include "models/aie/trace_network.hpp"

namespace tilesim::models::aie {

Controller::Controller(const sc_core::sc_module_name& name, Array& array)
    : sc_module(name), array_(array), timing_(array.topology.device.timing()) {
  SC_HAS_PROCESS(Controller);
  SC_THREAD(serve);
}

void Controller::start(const Dispatch& dispatch, DispatchOutcome& outcome) {
  dispatch_ = &dispatch;
  outcome_ = &outcome;
  started_.notify(sc_core::SC_ZERO_TIME);
}

void Controller::serve() {
  try {
    while (true) {
      while (dispatch_ == nullptr) sc_core::wait(started_);
      for (const Command& command : dispatch_->setup) obey(command);
      heard_ = token_arrival_ = present_cycle();
      auto watched = dispatch_->watched.begin();
      for (const Command& command : dispatch_->sequence) {
        for (; watched != dispatch_->watched.end() && watched->first <= outcome_->commands_done;
             ++watched)
          array_.races.watch(watched->second);
        if (dispatch_->meters.contains(outcome_->commands_done))
          array_.start_meters(dispatch_->meters.at(outcome_->commands_done));
        spend_on(command);
        obey(command);
        ++outcome_->commands_done;
      }
      dispatch_ = nullptr;
      sc_core::sc_pause();
    }
  } catch (const Fault&) {
    array_.fail(std::current_exception());
  }
}

// Tokens travel side by side, and the dispatch's fixed cost covers the way of the last ones. So
// only a command that does something waits for their arrival.
void Controller::spend_on(const Command& command) {
  const std::uint64_t now = present_cycle();
  const bool is_wait = command.kind == Command::Kind::take_token;
  spend((is_wait ? 0 : std::max(token_arrival_, now) - now) + command.cycles(timing_));
}

void Controller::obey(const Command& command) {
  switch (command.kind) {
    case Command::Kind::write:
    case Command::Kind::block_word:
    case Command::Kind::address_patch:
    case Command::Kind::program: return write(command.address, command.value, command.mask);
    case Command::Kind::take_token: return take_token(command);
    case Command::Kind::poll: return poll(command);
    case Command::Kind::add: return add(command);
    case Command::Kind::reset: return array_.reset();
  }
}

void Controller::take_token(const Command& command) {
  const std::uint64_t issued = array_.channel(channel_at(command.address)).take_token();
  heard_ = std::max(heard_, issued);
  token_arrival_ = std::max(token_arrival_, issued + timing_.sequence.token_latency);
}

// Only something else can change a register, so look again whenever anything has happened.
template <class Condition>
void Controller::wait_until(const Condition& holds) {
  array_.controller.trail.worked(present_cycle());
  while (!holds()) {
    if (!sc_core::sc_pending_activity()) sc_core::wait(started_);
    sc_core::wait(sc_core::sc_time_to_pending_activity());
  }
  heard_ = present_cycle();
}

// The driver acquires or releases a lock by polling for the success of a request.
void Controller::request_lock(const Command& command) {
  const Register target = register_at(command.address);
  const LockRequest request = LockRequest::from_word(target.word);
  ArrayTile* tile = array_.find(tile_at(command.address));
  if (tile == nullptr || command.mask != 1 || command.value != 1)
    throw Fault{{},
                "polled " + describe_register(command.address) + " in a way that is not modelled"};
  Lock& lock = tile->locks[target.index];
  wait_until([&] {
    return request.acquires ? lock.can_acquire(request.value) : lock.can_release(request.value);
  });
  Activity activity;
  activity.causality = std::move(array_.controller);
  if (request.acquires)
    lock.acquire(request.value, activity);
  else
    lock.release(request.value, {}, activity);
  array_.controller = std::move(activity.causality);
}

void Controller::poll(const Command& command) {
  const Register polled = register_at(command.address);
  if (polled.kind == Register::Kind::lock_request) return request_lock(command);
  const auto holds = [&] {
    return (access(tlm::TLM_READ_COMMAND, command.address) & command.mask) == command.value;
  };
  const bool waits = !holds();
  if (waits) outcome_->long_polls.push_back(outcome_->commands_done);
  wait_until(holds);
  if (waits && polled.kind == Register::Kind::channel_status) {
    const DmaChannel& channel = array_.find(tile_at(command.address))->channels[polled.index];
    array_.controller.trail.awaited(channel.activity.causality.trail.last());
  }
}

void Controller::add(const Command& command) {
  constexpr std::uint32_t low_bits = ~3U, high_bits = 0xFFFF;
  const std::uint64_t low = access(tlm::TLM_READ_COMMAND, command.address) & low_bits;
  const std::uint64_t high = access(tlm::TLM_READ_COMMAND, command.address + 4) & high_bits;
  const std::uint64_t sum =
      (high << 32 | low) + (std::uint64_t{command.mask} << 32 | command.value);
  write(command.address, sum & low_bits, UINT32_MAX);
  write(command.address + 4, sum >> 32, high_bits);
}

void Controller::write(std::uint32_t address, std::uint32_t value, std::uint32_t mask) {
  const std::uint32_t old = access(tlm::TLM_READ_COMMAND, address);
  value = (old & ~mask) | (value & mask);
  check_write(address, value != old);
  access(tlm::TLM_WRITE_COMMAND, address, value);
}

void Controller::check_write(std::uint32_t address, bool changes) {
  const Register target = register_at(address);
  ArrayTile* tile = array_.find(tile_at(address));
  // It counts even where the channel has won the race, since nothing made sure of that. But the
  // tasks of a trace pile up from one dispatch to the next, and that does no harm.
  const auto will_read = [&](const DmaChannel& channel) {
    return channel.will_read(target.index, heard_) && !array_.trace->feeds(channel.port);
  };
  if (target.kind == Register::Kind::descriptor && changes &&
      std::ranges::any_of(tile->channels, will_read))
    outcome_->early_rewrites.push_back(outcome_->commands_done);
  if (target.kind == Register::Kind::memory && changes)
    array_.races.note(tile->id, target.index, 4, {{}, true}, array_.controller);
  if (target.kind == Register::Kind::queue && tile->channels[target.index].is_full() &&
      !array_.trace->feeds(channel_at(address)))
    outcome_->lost_tasks.push_back(outcome_->commands_done);
}

std::uint32_t Controller::access(tlm::tlm_command command, std::uint32_t address,
                                 std::uint32_t value) {
  sc_core::sc_time delay;
  if (transfer(socket, command, address, {&value, 1}, delay)) return value;
  throw Fault{{}, "used " + describe_register(address) + " in a way that is not modelled"};
}

}  // namespace tilesim::models::aie
