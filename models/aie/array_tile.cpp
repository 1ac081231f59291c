#include "models/aie/array_tile.hpp"

#include <cstring>

#include "models/aie/array.hpp"

namespace tilesim::models::aie {

using Kind = Register::Kind;

ArrayTile::ArrayTile(const sc_core::sc_module_name& name, Array& array, TileId id,
                     ArrayProgram* program)
    : sc_module(name),
      array(array),
      id(id),
      memory("memory", id.traits().memory_bytes),
      descriptors_(id.traits().descriptors) {
  const Timing& timing = array.topology.device.timing;
  for (unsigned index = 0; index < id.traits().locks; ++index)
    locks.emplace_back(LockId{id, index});
  for (unsigned number = 0; number < 2 * id.traits().channels; ++number) {
    channels.emplace_back(("channel_" + std::to_string(number)).c_str(), *this,
                          numbered_channel(id, number), timing);
    channels.back().activity.records_spans = array.topology.records_spans;
  }
  if (program != nullptr) {
    core.emplace(*this, *program, timing).activity.records_spans = array.topology.records_spans;
  }
}

bool ArrayTile::read(Register at, std::uint32_t& value) {
  switch (at.kind) {
    case Kind::memory: std::memcpy(&value, &memory.bytes()[at.index], sizeof value); break;
    case Kind::lock: value = locks[at.index].value(); break;
    case Kind::descriptor: value = descriptors_[at.index][at.word]; break;
    default: value = 0;
  }
  return at.kind != Kind::other;
}

bool ArrayTile::write(Register at, std::uint32_t value) {
  switch (at.kind) {
    case Kind::memory: std::memcpy(&memory.bytes()[at.index], &value, sizeof value); break;
    case Kind::lock:
      locks[at.index].set(static_cast<int>(value) & max_lock_value, array.controller);
      break;
    case Kind::descriptor: descriptors_[at.index][at.word] = value; break;
    case Kind::queue: channels[at.index].push(Task::from_word(value, id.kind())); break;
    case Kind::core_control:
      if (core && value == 1) core->enable();
      return value == 1;
    default: break;
  }
  return at.kind != Kind::other;
}

std::vector<unsigned> ArrayTile::chain_from(unsigned first) const {
  std::vector<unsigned> chain{first};
  while (chain.back() < descriptors_.size()) {
    const Descriptor descriptor = decode(descriptors_[chain.back()], id.kind());
    if (descriptor.use_next_bd == 0) break;
    if (chain.size() == descriptors_.size()) return {};
    chain.push_back(descriptor.next_bd);
  }
  return chain;
}

Descriptor ArrayTile::fetch_descriptor(unsigned index, const Port& by) {
  const auto fault = [&](const char* why) {
    return Fault{by, "reached descriptor " + std::to_string(index) + ", which " + why};
  };
  if (index >= descriptors_.size()) throw fault("the tile does not have");
  if (id.kind() == TileKind::memory && index / (descriptors_.size() / 2) != by.channel % 2) {
    throw fault("is not its to use: even channels have 0 to 23, and odd ones 24 to 47");
  }
  const Descriptor descriptor = decode(descriptors_[index], id.kind());
  if (descriptor.valid_bd == 0) throw fault("is not marked valid");
  if (descriptor.enable_compression != 0) throw fault("compresses, and that is not modelled");
  if (descriptor.iteration_size != 0) {
    Descriptor next = descriptor;
    next.iteration_current = (next.iteration_current + 1) % (next.iteration_size + 1);
    descriptors_[index] = encode(next, id.kind());
  }
  return descriptor;
}

ArrayTile* ArrayTile::dma_neighbour(std::uint64_t side, const Port& by) {
  if (id.kind() != TileKind::memory) return side == 0 ? this : nullptr;
  const auto seen = seen_by_memory_tile(id);
  if (side >= seen.size()) return nullptr;
  if (array.topology.device.has(seen[side]))
    return seen[side] == id ? this : array.find(seen[side]);
  // Designs that pass on devices address the west of column 0, so some memory answers there.
  array.off_array.insert(by);
  return this;
}

Lock& ArrayTile::dma_lock(unsigned index, const Port& by) {
  ArrayTile* owner = dma_neighbour(index / locks.size(), by);
  if (owner == nullptr) {
    throw Fault{by, "used lock " + std::to_string(index) + ", which is on no tile of the design"};
  }
  return owner->locks[index % locks.size()];
}

sc_core::sc_time ArrayTile::dma_access(std::uint64_t address, std::span<std::uint32_t> words,
                                       const Port& by) {
  if (id.kind() == TileKind::shim) return array.access_host(address, words, by);
  const std::size_t size = memory.bytes().size();
  for (std::span rest = std::as_writable_bytes(words); !rest.empty();) {
    ArrayTile* owner = dma_neighbour(address / size, by);
    if (owner == nullptr) throw Fault{by, "ran past the end of the memory that it can reach"};
    std::uint8_t* bytes = &owner->memory.bytes()[address % size];
    const std::size_t count = std::min(rest.size(), size - address % size);
    array.races.note(owner->id, address % size, count, {by, by.direction == Direction::s2mm},
                     channels[channel_number(by)].activity.causality);
    if (by.direction == Direction::mm2s) {
      std::memcpy(rest.data(), bytes, count);
    } else {
      std::memcpy(bytes, rest.data(), count);
    }
    address += count;
    rest = rest.subspan(count);
  }
  return sc_core::SC_ZERO_TIME;
}

}  // namespace tilesim::models::aie
