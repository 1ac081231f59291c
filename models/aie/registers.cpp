#include "models/aie/registers.hpp"

namespace tilesim::models::aie {
namespace {

struct Block {
  TileKind kind;
  std::uint32_t begin, size;
};

// Performance counters, then timers, events and trace units, then the switch's event ports.
constexpr Block trace_blocks[] = {
    {TileKind::shim, 0x31000, 0x100},    {TileKind::shim, 0x34000, 0x600},
    {TileKind::shim, 0x3FF00, 8},        {TileKind::memory, 0x91000, 0x100},
    {TileKind::memory, 0x94000, 0x600},  {TileKind::memory, 0xB0F00, 8},
    {TileKind::compute, 0x11000, 0x100}, {TileKind::compute, 0x31500, 0x100},
    {TileKind::compute, 0x14000, 0x600}, {TileKind::compute, 0x34000, 0x600},
    {TileKind::compute, 0x3FF00, 8},
};

}  // namespace

Register register_at(std::uint32_t address) {
  using enum Register::Kind;
  const TileId tile = tile_at(address);
  const TileTraits& traits = tile.traits();
  const std::uint32_t offset = address & tile_offset_mask;
  if (offset % 4 != 0) return {other};
  if (offset < traits.memory_bytes) return {memory, offset};
  if (const auto at = offset - traits.lock_registers; at < 16 * traits.locks && at % 16 == 0) {
    return {lock, at / 16};
  }
  if (const auto at = offset - traits.descriptor_registers; at < 32 * traits.descriptors) {
    return {descriptor, at / 32, at % 32 / 4};
  }
  if (const auto at = offset - traits.channel_registers; at < 16 * traits.channels) {
    return {at % 8 == 0 ? channel_control : queue, at / 8};
  }
  if (tile.kind() == TileKind::compute && offset == core_control_offset) return {core_control};
  for (const Block& block : trace_blocks) {
    if (block.kind == tile.kind() && offset - block.begin < block.size) return {trace};
  }
  return {other};
}

}  // namespace tilesim::models::aie
