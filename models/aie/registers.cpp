#include "models/aie/registers.hpp"

#include <sstream>

#include "models/aie/trace_registers.hpp"

namespace tilesim::models::aie {
namespace {

using enum TileKind;
using Kind = Register::Kind;

// Registers that lie in the same place in every tile of a kind, `stride` bytes apart.
struct Block {
  TileKind tile;
  Kind kind;
  std::uint32_t begin, size = 4, stride = 4;
  unsigned first_index = 0;
};

constexpr Block blocks[] = {
    {compute, Kind::program_memory, program_memory_offset, program_memory_size, 1},
    {compute, Kind::core_control, core_control_offset},
    {compute, Kind::core_status, core_status_offset},
    {compute, Kind::cascade_control, cascade_control_offset},
    {memory, Kind::pad_word, pad_word_address({}), 24, 4, 6},
    {shim, Kind::shim_mux, mux_offset, 8},
    // Clock gates, and the enable of the core's processor bus.
    {shim, Kind::inert, 0xFFF00, 8},
    {shim, Kind::inert, 0xFFF20},
    {memory, Kind::inert, 0xFFF00},
    {compute, Kind::inert, 0x60000},
    {compute, Kind::inert, processor_bus_offset},
    // What follows from an error: interrupts, a halt, and the scrubbing of memory.
    {shim, Kind::inert, 0x15000, 0x14},
    {shim, Kind::inert, 0x35000, 0x54},
    {compute, Kind::inert, 0x32030, 8},
    {compute, Kind::inert, 0x12110},
    {compute, Kind::inert, 0x32110},
    {memory, Kind::inert, 0x92110},
    // The ports to programmable logic, which an NPU has none of.
    {shim, Kind::inert, 0x33000, 16},
};

}  // namespace

Register register_at(std::uint32_t address) {
  const TileId tile = tile_at(address);
  const TileTraits& traits = tile.traits();
  const std::uint32_t offset = address & tile_offset_mask;
  if (offset % 4 != 0) return {Kind::other};
  if (offset < traits.memory_bytes) return {Kind::memory, offset};
  if (const auto at = offset - traits.lock_registers; at < 16 * traits.locks && at % 16 == 0) {
    return {Kind::lock, at / 16};
  }
  const std::uint32_t requests = tile.kind() == memory ? 0xD0000 : 0x40000;
  if (const auto at = offset - requests; at < 1024 * traits.locks)
    return {Kind::lock_request, at / 1024, at % 1024 / 4};
  if (const auto at = offset - traits.descriptor_registers; at < 32 * traits.descriptors) {
    return {Kind::descriptor, at / 32, at % 32 / 4};
  }
  if (const auto at = offset - traits.channel_registers; at < 16 * traits.channels) {
    return {at % 8 == 0 ? Kind::channel_control : Kind::queue, at / 8};
  }
  for (const unsigned direction : {0, 1}) {
    if (const auto at = offset - traits.status_registers[direction]; at < 4 * traits.channels)
      return {Kind::channel_status, direction * traits.channels + at / 4};
  }
  if (const auto at = offset - traits.switch_registers; at < 4 * switch_words)
    return {Kind::stream_switch, at / 4};
  if (const auto at = offset - traits.switch_registers - 0x800; at < 32 && at % 16 < 12)
    return {Kind::merge, at / 16, at % 16 / 4};
  for (const auto& [tile_kind, kind, begin, size, stride, first_index] : blocks) {
    if (tile_kind == tile.kind() && offset - begin < size)
      return {kind, first_index + (offset - begin) / stride};
  }
  return {ModuleId::at(address).traits().has_register(offset) ? Kind::trace : Kind::other};
}

std::string describe_register(std::uint32_t address) {
  std::ostringstream text;
  const TileId tile = tile_at(address);
  text << "register 0x" << std::hex << (address & tile_offset_mask) << " of " << tile.traits().name
       << ' ' << to_string(tile);
  return text.str();
}

}  // namespace tilesim::models::aie
