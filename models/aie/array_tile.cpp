#include "models/aie/array_tile.hpp"

#include <bit>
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
      program_memory(id.kind() == TileKind::compute ? program_memory_size : 0),
      descriptors_(id.traits().descriptors),
      decoded_(id.traits().descriptors),
      control_port_("control_port", *this) {
  locks.reserve(id.traits().locks);
  for (unsigned index = 0; index < id.traits().locks; ++index)
    locks.emplace_back(LockId{id, index});
  for (unsigned number = 0; number < 2 * id.traits().channels; ++number)
    channels.emplace_back(*this, numbered_channel(id, number));
  if (program != nullptr) core.emplace(*this, *program);
}

const Timing& ArrayTile::timing() const { return array.topology.device.timing(); }

bool ArrayTile::read(Register at, std::uint32_t& value) {
  switch (at.kind) {
    case Kind::memory: std::memcpy(&value, &memory.bytes()[at.index], sizeof value); break;
    case Kind::program_memory: std::memcpy(&value, &program_memory[at.index], sizeof value); break;
    case Kind::lock: value = locks[at.index].value(); break;
    case Kind::descriptor: value = descriptors_[at.index][at.word]; break;
    case Kind::channel_control: value = channels[at.index].control(); break;
    case Kind::queue: value = 0; break;
    case Kind::channel_status: value = channels[at.index].status(); break;
    case Kind::pad_word: value = channels[at.index].pad_word; break;
    case Kind::core_control: value = core ? core->control() : 0; break;
    case Kind::core_status: value = core ? core->status() : 0; break;
    case Kind::cascade_control: value = cascade_control; break;
    default: return false;
  }
  return true;
}

bool ArrayTile::write(Register at, std::uint32_t value, Causality& by) {
  switch (at.kind) {
    case Kind::memory: std::memcpy(&memory.bytes()[at.index], &value, sizeof value); break;
    case Kind::program_memory: std::memcpy(&program_memory[at.index], &value, sizeof value); break;
    case Kind::lock: locks[at.index].set(static_cast<int>(value) & max_lock_value, by); break;
    case Kind::descriptor:
      descriptors_[at.index][at.word] = value;
      decoded_[at.index].reset();
      break;
    case Kind::channel_control: return channels[at.index].set_control(value);
    case Kind::queue: channels[at.index].push(Task::from_word(value, id.kind()), by); break;
    case Kind::pad_word: channels[at.index].pad_word = value; break;
    case Kind::core_control:
      if (core) core->set_control(value, by);
      break;
    case Kind::cascade_control: cascade_control = value; break;
    case Kind::channel_status:
    case Kind::core_status: break;
    default: return false;
  }
  return true;
}

void ArrayTile::reset(Causality& by) {
  if (core) {
    core->set_control(core_reset_bit, by);
    core->set_control(0, by);
    core->input.clear();
  }
  for (DmaChannel& channel : channels) {
    channel.reset();
    channel.set_control(0);
    channel.input.clear();
    channel.pad_word = 0;
  }
  control_port_.reset();
  for (Lock& lock : locks) lock.set(0, by);
  std::ranges::fill(descriptors_, DescriptorWords{});
  std::ranges::fill(decoded_, std::nullopt);
  std::ranges::fill(program_memory, 0);
  cascade_control = 0;
}

DescriptorChain ArrayTile::chain_from(unsigned first) const {
  DescriptorChain chain;
  for (unsigned next = first; next < descriptors_.size();) {
    chain.is_ring = std::ranges::count(chain.ids, next) != 0;
    if (chain.is_ring) break;
    chain.ids.push_back(next);
    const Descriptor fields = descriptor(next);
    if (fields.use_next_bd == 0) break;
    next = fields.next_bd;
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
  if (!decoded_[index]) decoded_[index] = this->descriptor(index);
  Descriptor& kept = *decoded_[index];
  if (kept.valid_bd == 0) throw fault("is not marked valid");
  if (kept.enable_compression != 0) throw fault("compresses, and that is not modelled");
  const Descriptor fetched = kept;
  if (kept.iteration_size != 0) {
    kept.iteration_current = (kept.iteration_current + 1) % (kept.iteration_size + 1);
    descriptors_[index] = encode(kept, id.kind());
  }
  return fetched;
}

ArrayTile* ArrayTile::dma_neighbour(std::uint64_t side, const Port& by) {
  if (id.kind() != TileKind::memory) return side == 0 ? this : nullptr;
  if (side > 2) return nullptr;
  if (side == 1) return this;
  const TileId beside = seen_by_memory_tile(id)[side];
  if (array.topology.device.has(beside)) return array.find(beside);
  // Designs that pass on devices address the west of column 0, so some memory answers there.
  array.off_array.insert(by);
  return this;
}

Lock* ArrayTile::find_dma_lock(unsigned index, const Port& by) {
  const unsigned each = id.traits().locks;
  ArrayTile* owner = dma_neighbour(index / each, by);
  return owner == nullptr ? nullptr : &owner->locks[index % each];
}

Lock& ArrayTile::dma_lock(unsigned index, const Port& by) {
  if (Lock* lock = find_dma_lock(index, by)) return *lock;
  throw Fault{by, "used lock " + std::to_string(index) + ", which is on no tile of the design"};
}

std::span<std::uint8_t> ArrayTile::direct_memory(std::uint64_t address, const Port& by) {
  if (id.kind() == TileKind::shim)
    return by.direction == Direction::mm2s ? array.direct_host(address) : std::span<std::uint8_t>();
  const std::uint32_t size = memory.bytes().size();
  ArrayTile* owner = dma_neighbour(address >> std::countr_zero(size), by);
  if (owner == nullptr) return {};
  const std::uint32_t begin = address & (size - 1);
  return owner->memory.bytes().subspan(begin, array.races.unwatched_from(owner->id, begin, size));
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
