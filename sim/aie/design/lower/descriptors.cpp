#include "sim/aie/design/lower/descriptors.hpp"

#include <fmt/format.h>

#include <algorithm>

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

Descriptor descriptor_for(const Design& design, const Transfer& transfer, const Port& port) {
  const TileId tile = port.tile;
  Descriptor descriptor = lay_out(transfer, port);
  const std::int64_t offset = transfer.buffer.start + transfer.offset * transfer.element_bytes;
  if (offset % 4 != 0 || offset > UINT32_MAX)
    exceed(transfer.place, "a transfer starts at a multiple of 4 bytes, below 4 GiB");
  if (transfer.buffer.kind == Value::Kind::buffer) {
    const TileBuffer& buffer = design.buffers[transfer.buffer.number];
    const unsigned side = dma_side(port, buffer.tile, buffer.name, transfer.place);
    descriptor.buffer_offset = (side * tile.traits().memory_bytes + *buffer.address + offset) / 4;
  } else if (transfer.buffer.kind == Value::Kind::host_buffer && tile.kind() == TileKind::shim) {
    descriptor.buffer_offset = offset;
    descriptor.buffer_offset_high = host_address(transfer.buffer.number) >> 32;
  } else {
    exceed(transfer.place,
           "shim tiles move the sequence's arguments, and other tiles move buffers");
  }
  const auto lock_id = [&](const LockUse& use) {
    const NamedLock& lock = design.locks[use.lock];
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
  if (transfer.out_of_order_id && !transfer.packet)
    reject(transfer.place,
           "an 'out_of_order_id' travels in a packet's header, and this sends none");
  descriptor.out_of_order_id = transfer.out_of_order_id.value_or(0);
  descriptor.valid_bd = 1;
  return descriptor;
}

// The ids from `first` that a channel may use. A memory tile's even channels have the lower half.
struct IdRange {
  unsigned first, count;

  explicit IdRange(const Port& port) {
    const bool is_halved = port.tile.kind() == TileKind::memory;
    count = port.tile.traits().descriptors / (is_halved ? 2 : 1);
    first = is_halved ? port.channel % 2 * count : 0;
  }
};

[[noreturn]] void exceed_ids(const Port& port, const Place& place, std::string_view problem) {
  const auto [first, count] = IdRange(port);
  exceed(place, fmt::format("{} has descriptors {} to {}, and {}", to_string(port), first,
                            first + count - 1, problem));
}

}  // namespace

unsigned DescriptorPool::take(const Port& port, const Place& place) {
  const auto [first, count] = IdRange(port);
  for (unsigned id = first; id < first + count; ++id) {
    if (taken_.emplace(port.tile, id).second) return id;
  }
  exceed_ids(port, place, "all are in use");
}

void DescriptorPool::reserve(const Chain& chain) {
  for (const Transfer& transfer : chain.transfers) {
    if (transfer.id) taken_.emplace(chain.port.tile, *transfer.id);
  }
}

void DescriptorPool::number(Chain& chain) {
  reserve(chain);
  for (Transfer& transfer : chain.transfers) {
    if (!transfer.id) transfer.id = take(chain.port, transfer.place);
  }
}

void check_fields(const Descriptor& descriptor, TileId tile, const Place& place) {
  for (const DescriptorField& field : descriptor_fields()) {
    const std::uint32_t most = field.in(tile.kind()).most();
    if (descriptor.*field.member <= most) continue;
    exceed(place, fmt::format("this needs a {} of {} in its descriptor, but a {} allows at most {}",
                              field.name, descriptor.*field.member, tile.traits().name, most));
  }
}

void write_descriptor(const Descriptor& descriptor, TileId tile, unsigned id,
                      std::vector<Command>& commands) {
  Command command{.address = descriptor_address(tile, id)};
  for (const std::uint32_t word : encode(descriptor, tile.kind())) {
    command.value = word;
    commands.push_back(command);
    command = {Command::Kind::block_word, command.address + 4};
  }
}

void write_descriptors(const Design& design, const Chain& chain, std::vector<Command>& commands) {
  const IdRange ids(chain.port);
  for (const Transfer& transfer : chain.transfers) {
    if (*transfer.id - ids.first >= ids.count)
      exceed_ids(chain.port, transfer.place, fmt::format("{} is not one of them", *transfer.id));
    Descriptor descriptor = descriptor_for(design, transfer, chain.port);
    const auto next = transfer.next ? chain.transfers[*transfer.next].id : transfer.next_id;
    if (next && !chain.is_out_of_order) {
      descriptor.use_next_bd = 1;
      descriptor.next_bd = *next;
    }
    for (const auto id : {next, transfer.next_id}) {
      if (id >= chain.port.tile.traits().descriptors)
        exceed_ids(chain.port, transfer.place, fmt::format("{} is not one of them", *id));
    }
    check_fields(descriptor, chain.port.tile, transfer.place);
    write_descriptor(descriptor, chain.port.tile, *transfer.id, commands);
    // We know a host buffer's address already, but a device takes a patch to fill it in.
    if (transfer.buffer.kind == Value::Kind::host_buffer) {
      commands.push_back({Command::Kind::address_patch,
                          descriptor_address(chain.port.tile, *transfer.id) + 4,
                          descriptor.buffer_offset});
    }
  }
}

}  // namespace tilesim::design
