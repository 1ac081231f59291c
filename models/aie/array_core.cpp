#include "models/aie/array_core.hpp"

#include "models/aie/array.hpp"

namespace tilesim::models::aie {

ArrayCore::ArrayCore(ArrayTile& tile, ArrayProgram& program, const Timing& timing)
    : cascade_in(timing.cascade_depth),
      tile_(tile),
      program_(program),
      timing_(timing),
      port_{.tile = tile.id, .is_core = true},
      core_("core", *this, quantum_cycles) {
  core_.data_socket.bind(tile.memory.socket);
}

void ArrayCore::enable() {
  is_enabled_ = true;
  enabled_.notify();
}

template <class Work>
void ArrayCore::in_step(const Work& work) {
  services_->synchronise();
  work();
  services_->synchronise();
}

void ArrayCore::run(CoreServices& core) {
  services_ = &core;
  in_step([&] {
    while (!is_enabled_) sc_core::wait(enabled_);
  });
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

void ArrayCore::note_access(unsigned side, std::uint32_t address, std::uint32_t bytes, bool writes,
                            const void* origin) {
  tile_.array.races.note(seen_by_core(tile_.id).at(side), address, bytes, {port_, writes, origin},
                         activity.causality);
}

void ArrayCore::acquire(unsigned lock, int request) {
  in_step([&] { lock_for(lock).acquire(request, activity); });
  services_->clock().cycle += timing_.lock;
}

void ArrayCore::release(unsigned lock, int amount) {
  in_step([&] { lock_for(lock).release(amount, port_, activity); });
  services_->clock().cycle += timing_.lock;
}

void ArrayCore::put_stream(std::uint32_t word, bool is_last) {
  in_step([&] { output.send({&word, 1}, is_last, activity); });
}

std::uint32_t ArrayCore::get_stream() {
  std::uint32_t word = 0;
  in_step([&] { input.receive({&word, 1}, activity); });
  return word;
}

void ArrayCore::put_cascade(const CascadeWord& word) {
  in_step([&] { cascade_out->put(word, activity); });
}

CascadeWord ArrayCore::get_cascade() {
  CascadeWord word{};
  in_step([&] { word = cascade_in.get(activity); });
  return word;
}

}  // namespace tilesim::models::aie
