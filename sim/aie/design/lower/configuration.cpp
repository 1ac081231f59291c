#include "sim/aie/design/lower/configuration.hpp"

#include <fmt/format.h>

#include <cstring>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/layout.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;

// Which of the memories that a channel reaches is this tile's.
unsigned dma_side(const Port& port, TileId owner, const std::string& name, const Place& place) {
  constexpr unsigned channels_that_reach_neighbours = 4;
  if (port.tile.kind() != TileKind::memory && owner == port.tile) return 0;
  if (port.tile.kind() == TileKind::memory &&
      (owner == port.tile || port.channel < channels_that_reach_neighbours)) {
    const auto seen = seen_by_memory_tile(port.tile);
    if (const auto* found = std::ranges::find(seen, owner); found != seen.end())
      return found - seen.begin();
  }
  exceed(place,
         fmt::format("{} cannot reach '{}', on tile {}", to_string(port), name, to_string(owner)));
}

}  // namespace

void check_fields(const Descriptor& descriptor, TileId tile, const Place& place) {
  for (const DescriptorField& field : descriptor_fields()) {
    const std::uint32_t most = field.in(tile.kind()).most();
    if (descriptor.*field.member <= most) continue;
    exceed(place, fmt::format("this needs a {} of {} in its descriptor, but a {} allows at most {}",
                              field.name, descriptor.*field.member, tile.traits().name, most));
  }
}

Descriptor Configuration::descriptor_for(const Transfer& transfer, const Port& port) const {
  const TileId tile = port.tile;
  Descriptor descriptor = lay_out(transfer, port);
  const std::int64_t offset = transfer.buffer.start + transfer.offset * transfer.element_bytes;
  if (offset % 4 != 0 || offset > UINT32_MAX)
    exceed(transfer.place, "a transfer starts at a multiple of 4 bytes, below 4 GiB");
  if (transfer.buffer.kind !=
      (tile.kind() == TileKind::shim ? Value::Kind::host_buffer : Value::Kind::buffer)) {
    exceed(transfer.place,
           "shim tiles move the sequence's arguments, and other tiles move buffers");
  }
  if (tile.kind() == TileKind::shim) {
    descriptor.buffer_offset = offset;
    descriptor.buffer_offset_high = host_address(transfer.buffer.number) >> 32;
  } else {
    const TileBuffer& buffer = design_.buffers[transfer.buffer.number];
    const unsigned side = dma_side(port, buffer.tile, buffer.name, transfer.place);
    descriptor.buffer_offset = (side * tile.traits().memory_bytes + *buffer.address + offset) / 4;
  }
  const auto lock_id = [&](const LockUse& use) {
    const NamedLock& lock = design_.locks[use.lock];
    return dma_side(port, lock.tile, lock.name, transfer.place) * tile.traits().locks + *lock.index;
  };
  if (transfer.acquire) {
    descriptor.lock_acq_enable = 1;
    descriptor.lock_acq_id = lock_id(*transfer.acquire);
    descriptor.lock_acq_val = lock_field(transfer.acquire->value);
  }
  if (transfer.release) {
    descriptor.lock_rel_id = lock_id(*transfer.release);
    descriptor.lock_rel_val = lock_field(transfer.release->value);
  }
  if (transfer.packet) {
    descriptor.enable_packet = 1;
    descriptor.packet_id = transfer.packet->id;
    descriptor.packet_type = transfer.packet->type;
  }
  descriptor.valid_bd = 1;
  return descriptor;
}

void Configuration::claim(Chain& chain) {
  const TileId tile = chain.port.tile;
  const bool is_halved = tile.kind() == TileKind::memory;
  const unsigned count = tile.traits().descriptors / (is_halved ? 2 : 1);
  const unsigned first = is_halved ? chain.port.channel % 2 * count : 0;
  for (const Transfer& transfer : chain.transfers) {
    if (transfer.id) taken_.insert({tile, *transfer.id});
  }
  for (Transfer& transfer : chain.transfers) {
    for (unsigned id = first; !transfer.id && id < first + count; ++id) {
      if (taken_.insert({tile, id}).second) transfer.id = id;
    }
    if (transfer.id && *transfer.id - first < count) continue;
    exceed(transfer.place, fmt::format("{} has descriptors {} to {}, and {}", to_string(chain.port),
                                       first, first + count - 1,
                                       transfer.id ? "this is not one of them" : "all are in use"));
  }
}

void Configuration::free(const Chain& chain) {
  for (const Transfer& transfer : chain.transfers) taken_.erase({chain.port.tile, *transfer.id});
}

void Configuration::write_descriptors(const Chain& chain, std::vector<Command>& commands) const {
  for (const Transfer& transfer : chain.transfers) {
    Descriptor descriptor = descriptor_for(transfer, chain.port);
    if (const auto next = transfer.next ? chain.transfers[*transfer.next].id : transfer.next_id) {
      descriptor.use_next_bd = 1;
      descriptor.next_bd = *next;
    }
    check_fields(descriptor, chain.port.tile, transfer.place);
    write_descriptor(descriptor, chain.port.tile, *transfer.id, commands);
  }
}

std::vector<Command> Configuration::setup() {
  std::vector<Command> commands;
  const auto write = [&](std::uint32_t address, std::uint32_t value) {
    commands.push_back({.address = address, .value = value});
  };
  for (const TileBuffer& buffer : design_.buffers) {
    if (*buffer.address % 4 != 0) exceed(buffer.place, "a buffer starts at a multiple of 4 bytes");
    for (std::size_t at = 0; at < buffer.initial.size(); at += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, &buffer.initial[at], std::min<std::size_t>(4, buffer.initial.size() - at));
      write(address_in(buffer.tile, *buffer.address + at), word);
    }
  }
  for (const NamedLock& lock : design_.locks) write(lock_address(lock.id()), lock.initial);

  for (const Chain& chain : design_.chains) {
    for (const Transfer& transfer : chain.transfers) {
      if (transfer.id) taken_.insert({chain.port.tile, *transfer.id});
    }
  }
  std::map<Port, unsigned> tasks;
  for (Chain chain : design_.chains) {
    claim(chain);
    write_descriptors(chain, commands);
    if (!chain.is_started) continue;
    if (++tasks[chain.port] > task_queue_depth) exceed(chain.place, "a channel queues 4 tasks");
    commands.push_back(start_command(chain));
  }
  for (const auto& [tile, core] : design_.cores) write(address_in(tile, core_control_offset), 1);
  return commands;
}

void write_descriptor(const Descriptor& descriptor, TileId tile, unsigned id,
                      std::vector<Command>& commands) {
  std::uint32_t address = descriptor_address(tile, id);
  for (const std::uint32_t word : encode(descriptor, tile.kind())) {
    commands.push_back({.address = address, .value = word});
    address += 4;
  }
}

Command start_command(const Chain& chain) {
  return {.address = queue_address(chain.port),
          .value = Task{*chain.transfers.front().id, chain.repeats, chain.issues_token}.word()};
}

}  // namespace tilesim::design
