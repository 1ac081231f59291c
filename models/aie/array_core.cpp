#include "models/aie/array_core.hpp"

#include "models/aie/array.hpp"
#include "models/aie/bundle_bits.hpp"
#include "models/aie/timing.hpp"

namespace tilesim::models::aie {

using enum Activity::Pulse;

ArrayCore::ArrayCore(ArrayTile& tile, ArrayProgram& program)
    : input(sleeper_, activity, 0),
      output(tile.array.interconnect, {tile.id, Direction::mm2s, 0, true}, sleeper_, activity),
      tile_(tile),
      program_(program),
      timing_(tile.timing()),
      port_{.tile = tile.id, .is_core = true},
      core_("core", *this, quantum_cycles),
      cascade_in_(timing_.cascade_depth) {
  activity.causality.trail = {tile.array.dependences, port_, Work::compute};
  tile.array.interconnect.inputs[port_] = &input;
  core_.data_socket.bind(tile.memory.socket);
}

void ArrayCore::set_control(std::uint32_t word, Causality& by) {
  control_ = word & (core_enable_bit | core_reset_bit);
  by.send(control_clock_);
  controlled_by_ = by.trail.worked(present_cycle());
  enabled_.notify();
  if (!has_started_) return;
  control_ == 0 ? thread_.suspend() : thread_.resume();
  if ((control_ & core_reset_bit) == 0) return;
  // What the core did is over, for whoever has reset it.
  activity.causality.send(control_clock_);
  by.receive(control_clock_);
  has_started_ = is_done_ = false;
  sleeper_.reset();
  input.cancel();
  output.cancel();
  cascade_in_.clear();
  thread_.reset();
}

ArrayCore* ArrayCore::cascade_receiver() const {
  const auto [column, row] = tile_.id;
  const bool goes_east = (tile_.cascade_control & cascade_to_east_bit) != 0;
  ArrayTile* next = tile_.array.find(goes_east ? TileId{column + 1, row} : TileId{column, row - 1});
  if (next == nullptr || !next->core) return nullptr;
  return ((next->cascade_control & cascade_from_west_bit) != 0) == goes_east ? &*next->core
                                                                             : nullptr;
}

template <class Work>
void ArrayCore::in_step(const Work& work) {
  services_->synchronise();
  activity.causality.trail.worked(present_cycle());
  work();
  services_->synchronise();
}

// In step likewise, and then pays what the DMA has cost it in the banks, but for any part that it
// has waited for anyway.
template <class Work>
void ArrayCore::with_bank_stalls(const Work& work) {
  Clock& clock = services_->clock();
  const auto note_moves = [&] {
    for (DmaChannel& channel : tile_.channels) channel.note_banks();
  };
  std::uint64_t due = 0;
  in_step([&] {
    note_moves();
    const std::uint64_t before = clock.cycle;
    due = before + banks.stalls(clock, timing_);
    work();
    if (present_cycle() != before) note_moves();
  });
  static constexpr std::array<std::uint8_t, 1> stalled{bank_stall};
  due = std::max(due, clock.cycle);
  issue(stalled, due - clock.cycle);
  clock.cycle = due;
  banks.begin_stretch(clock);
}

void ArrayCore::run(CoreServices& core) {
  services_ = &core;
  thread_ = sc_core::sc_get_current_process_handle();
  core.clock().cycle = 0;
  core.modes() = {};
  activity.enter(Activity::State::idle, present_cycle());
  while (control_ != core_enable_bit) sc_core::wait(enabled_);
  core.synchronise();
  activity.causality.trail.awaited(controlled_by_);
  has_started_ = true;
  banks = {};
  banks.begin_stretch(core.clock());
  activity.causality.receive(control_clock_);
  activity.enter(Activity::State::busy, present_cycle());
  try {
    program_.run(core, *this);
  } catch (const sc_core::sc_unwind_exception&) {
    throw;
  } catch (...) {
    tile_.array.fail(std::current_exception());
    return;
  }
  core.synchronise();
  activity.enter(Activity::State::idle, present_cycle());
  is_done_ = true;
  control_ &= ~core_enable_bit;
  while (true) sc_core::wait(enabled_);  // Until a reset.
}

ArrayTile* ArrayCore::neighbour(unsigned side) const {
  const auto seen = seen_by_core(tile_.id);
  if (side >= seen.size() || seen[side].kind() != TileKind::compute) return nullptr;
  return tile_.array.find(seen[side]);
}

Lock& ArrayCore::lock_for(unsigned id) const {
  const unsigned each = tile_.id.traits().locks;
  ArrayTile* owner = neighbour(id / each);
  if (owner == nullptr) {
    throw Fault{port_, "used lock " + std::to_string(id) + ", which is on no tile of the design"};
  }
  return owner->locks[id % each];
}

std::span<std::uint8_t> ArrayCore::memory(unsigned side) {
  ArrayTile* owner = neighbour(side);
  return owner == nullptr ? std::span<std::uint8_t>() : owner->memory.bytes();
}

std::span<std::uint8_t> ArrayCore::program_memory() { return tile_.program_memory; }

void ArrayCore::note_access(unsigned side, std::uint32_t address, std::uint32_t bytes, bool writes,
                            const void* origin) {
  tile_.array.races.note(seen_by_core(tile_.id).at(side), address, bytes, {port_, writes, origin},
                         activity.causality);
}

void ArrayCore::hold(std::uint32_t address, std::uint32_t bytes, bool is_held) {
  banks.hold(address, bytes, is_held);
}

void ArrayCore::acquire(unsigned lock, int request) {
  pulse(lock_acquire);
  // A count that is there already will be there a moment later, so the array need not catch up.
  constexpr std::uint64_t moment = 64;
  Lock& wanted = lock_for(lock);
  activity.causality.trail.worked(services_->clock().cycle);
  const auto take = [&] {
    sleeper_.run(wanted.await(request, sleeper_, activity));
    wanted.acquire(request, activity);
  };
  const bool is_there = request < 0 && wanted.can_acquire(request);
  is_there && services_->clock().cycle <= present_cycle() + moment ? take()
                                                                   : with_bank_stalls(take);
  services_->clock().cycle += timing_.lock;
}

void ArrayCore::release(unsigned lock, int amount) {
  pulse(lock_release);
  with_bank_stalls([&] { lock_for(lock).release(amount, port_, activity); });
  services_->clock().cycle += timing_.lock;
}

void ArrayCore::put_stream(std::uint32_t word, bool is_last) {
  pulse(stream_put);
  in_step([&] { sleeper_.run(output.send({&word, 1}, is_last)); });
}

std::uint32_t ArrayCore::get_stream() {
  pulse(stream_get);
  std::uint32_t word = 0;
  in_step([&] { word = input.receive_word(); });
  return word;
}

void ArrayCore::put_cascade(const CascadeWord& word) {
  pulse(cascade_put);
  in_step([&] {
    ArrayCore* receiver = cascade_receiver();
    (receiver != nullptr ? receiver->cascade_in_ : dead_end_).put(word, sleeper_, activity);
  });
}

CascadeWord ArrayCore::get_cascade() {
  pulse(cascade_get);
  CascadeWord word{};
  in_step([&] { word = cascade_in_.get(sleeper_, activity); });
  return word;
}

template <class Access>
void ArrayCore::use_processor_bus(std::uint32_t address, const Access& access) {
  const std::uint32_t offset = address - processor_bus_window;
  if (offset >= processor_bus_window)
    throw Fault{port_, "used its processor bus at an address outside 0x80000 to 0xFFFFF"};
  const std::uint32_t target = address_in(id(), offset);
  in_step([&] {
    std::uint32_t enable = 0;
    tile_.array.read(address_in(id(), processor_bus_offset), enable);
    if ((enable & 1) == 0) {
      throw Fault{port_, "hangs on " + describe_register(target) +
                             ", since nothing has enabled its processor bus (register 0x32038)"};
    }
    if (!access(target))
      throw Fault{port_, "used " + describe_register(target) + " in a way that is not modelled"};
  });
}

std::uint32_t ArrayCore::read_register(std::uint32_t address) {
  std::uint32_t value = 0;
  use_processor_bus(address, [&](std::uint32_t at) { return tile_.array.read(at, value); });
  return value;
}

void ArrayCore::write_register(std::uint32_t address, std::uint32_t value) {
  use_processor_bus(
      address, [&](std::uint32_t at) { return tile_.array.write(at, value, activity.causality); });
}

void ArrayCore::signal_event(bool is_event1) {
  if (is_event1 && banks.is_at_risk(services_->clock())) with_bank_stalls([] {});
  pulse(is_event1 ? event1 : event0);
}

void ArrayCore::issue(std::span<const std::uint8_t> bundles, unsigned passes) {
  for (unsigned pass = 0; activity.probe != nullptr && pass < passes; ++pass)
    activity.probe->issue(bundles, services_->clock().cycle + pass * bundles.size());
}

}  // namespace tilesim::models::aie
