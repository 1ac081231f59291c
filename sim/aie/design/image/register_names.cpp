#include "sim/aie/design/image/register_names.hpp"

#include <fmt/format.h>

#include <span>

#include "models/aie/registers.hpp"
#include "models/aie/switch_config.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using Kind = Register::Kind;

/// Registers that differ by a number, which the name has a place for.
struct Family {
  std::uint32_t offset;
  std::string_view name;
  unsigned count = 1, stride = 4;
};

// clang-format off
// Each module has these, from its own base.
constexpr Family event_registers[] = {
    {0x000, "TIMER_CONTROL"},              {0x008, "EVENT_GENERATE"},
    {0x010, "EVENT_BROADCAST{}", 16},      {0x0D0, "TRACE_CONTROL{}", 2},
    {0x0D8, "TRACE_STATUS"},               {0x0E0, "TRACE_EVENT{}", 2},
    {0x0F0, "TIMER_TRIG_EVENT_LOW_VALUE"}, {0x0F4, "TIMER_TRIG_EVENT_HIGH_VALUE"},
    {0x0F8, "TIMER_LOW"},                  {0x0FC, "TIMER_HIGH"},
    {0x100, "WATCHPOINT{}", 4},            {0x200, "EVENT_STATUS{}", 6},
    {0x400, "COMBO_EVENT_INPUTS"},         {0x404, "COMBO_EVENT_CONTROL"},
    {0x408, "EDGE_DETECTION_EVENT_CONTROL"},
};

constexpr Family shim_registers[] = {
    {0x14100, "LOCKS_EVENT_SELECTION_{}", 6},
    {0x15004, "INTERRUPT_CONTROLLER_2ND_LEVEL_ENABLE"},
    {0x1F000, "MUX_CONFIG"},               {0x1F004, "DEMUX_CONFIG"},
    {0x31000, "PERFORMANCE_CTRL{}", 2, 8}, {0x31020, "PERFORMANCE_COUNTER{}", 2},
    {0x31080, "PERFORMANCE_COUNTER{}_EVENT_VALUE", 2},
    {0x34010, "EVENT_BROADCAST{}_A", 16},  {0x3FF00, "STREAM_SWITCH_EVENT_PORT_SELECTION_{}", 2},
    {0xFFF00, "MODULE_CLOCK_CONTROL_{}", 2}, {0xFFF10, "MODULE_RESET_CONTROL_{}", 2},
    {0xFFF20, "COLUMN_CLOCK_CONTROL"},     {0xFFF28, "COLUMN_RESET_CONTROL"},
};

constexpr Family memory_registers[] = {
    {0x91000, "PERFORMANCE_CONTROL{}", 3}, {0x91020, "PERFORMANCE_COUNTER{}", 4},
    {0x91080, "PERFORMANCE_COUNTER{}_EVENT_VALUE", 4},
    {0x92110, "ECC_SCRUBBING_EVENT"},      {0x96048, "MEMORY_CONTROL"},
    {0xA06A0, "DMA_EVENT_CHANNEL_SELECTION"},
    {0xA06E0, "DMA_MM2S_{}_CONSTANT_PAD_VALUE", 6},
    {0xB0F00, "STREAM_SWITCH_EVENT_PORT_SELECTION_{}", 2},
    {0xC0400, "LOCKS_EVENT_SELECTION_{}", 8},
    {0xFFF00, "MODULE_CLOCK_CONTROL"},     {0xFFF10, "MODULE_RESET_CONTROL"},
};

constexpr Family compute_registers[] = {
    {0x11000, "PERFORMANCE_CONTROL{}", 2, 8}, {0x11020, "PERFORMANCE_COUNTER{}", 2},
    {0x11080, "PERFORMANCE_COUNTER{}_EVENT_VALUE", 2},
    {0x12110, "ECC_SCRUBBING_EVENT"},      {0x16010, "MEMORY_CONTROL"},
    {0x1F100, "LOCKS_EVENT_SELECTION_{}", 8},
    {0x31500, "PERFORMANCE_CONTROL{}", 3}, {0x31520, "PERFORMANCE_COUNTER{}", 4},
    {0x31580, "PERFORMANCE_COUNTER{}_EVENT_VALUE", 4},
    {0x32000, "CORE_CONTROL"},             {0x32004, "CORE_STATUS"},
    {0x32008, "ENABLE_EVENTS"},            {0x3200C, "RESET_EVENT"},
    {0x32010, "DEBUG_CONTROL{}", 3},       {0x32020, "PC_EVENT{}", 4},
    {0x32030, "ERROR_HALT_CONTROL"},       {0x32034, "ERROR_HALT_EVENT"},
    {0x32038, "CORE_PROCESSOR_BUS"},       {0x32110, "ECC_SCRUBBING_EVENT"},
    {0x36060, "ACCUMULATOR_CONTROL"},      {0x36070, "MEMORY_CONTROL"},
    {0x3FF00, "STREAM_SWITCH_EVENT_PORT_SELECTION_{}", 2},
    {0x60000, "MODULE_CLOCK_CONTROL"},     {0x60010, "MODULE_RESET_CONTROL"},
};
// clang-format on

constexpr std::span<const Family> tile_registers[] = {shim_registers, memory_registers,
                                                      compute_registers};

std::string name_among(std::span<const Family> families, std::uint32_t offset) {
  for (const auto& [first, name, count, stride] : families) {
    if (const std::uint32_t at = offset - first; at < count * stride && at % stride == 0)
      return fmt::format(fmt::runtime(name), at / stride);
  }
  return {};
}

/// A compute tile has one switch for events in each module, and the others have two.
std::string broadcast_block_name(TileKind kind, std::uint32_t offset) {
  constexpr std::array sides{"SOUTH", "WEST", "NORTH", "EAST"};
  constexpr std::array uses{"SET", "CLR", "VALUE"};
  const bool has_two = kind != TileKind::compute;
  const std::uint32_t word = (offset - 0x50) / 4;
  if (offset % 4 != 0 || word >= (has_two ? 32 : 16) || word % 4 == uses.size()) return {};
  const char* which = word < 16 ? "A_" : "B_";
  return fmt::format("EVENT_BROADCAST_{}BLOCK_{}_{}", has_two ? which : "", sides[word / 4 % 4],
                     uses[word % 4]);
}

std::string switch_name(TileKind kind, unsigned word) {
  const Side side = word < first_slave_word ? Side::master : Side::slave;
  const bool is_rule = word >= first_rule_word;
  const auto port = numbered_port(
      kind, side, is_rule ? (word - first_rule_word) / rules_per_slave : word % first_slave_word);
  if (!port) return {};
  if (is_rule)
    return fmt::format("STREAM_SWITCH_SLAVE_{}_SLOT{}", port_name(kind, side, *port),
                       word % rules_per_slave);
  return fmt::format("STREAM_SWITCH_{}_CONFIG_{}", side == Side::master ? "MASTER" : "SLAVE",
                     port_name(kind, side, *port));
}

std::string channel_name(std::uint32_t address, Kind kind) {
  const Port port = channel_at(address);
  const char* direction = port.direction == Direction::s2mm ? "S2MM" : "MM2S";
  if (kind == Kind::channel_status) return fmt::format("DMA_{}_STATUS_{}", direction, port.channel);
  const char* queue = port.tile.kind() == TileKind::shim ? "TASK_QUEUE" : "START_QUEUE";
  return fmt::format("DMA_{}_{}_{}", direction, port.channel, kind == Kind::queue ? queue : "CTRL");
}

std::string known_name(std::uint32_t address) {
  const TileKind tile = tile_at(address).kind();
  const auto [kind, index, word] = register_at(address);
  switch (kind) {
    case Kind::memory: return fmt::format("DATAMEMORY+{:#x}", index);
    case Kind::program_memory: return fmt::format("PROGRAM_MEMORY+{:#x}", index);
    case Kind::lock: return fmt::format("LOCK{}_VALUE", index);
    case Kind::lock_request: return "LOCK_REQUEST";
    case Kind::descriptor: return fmt::format("DMA_BD{}_{}", index, word);
    case Kind::channel_control:
    case Kind::queue:
    case Kind::channel_status: return channel_name(address, kind);
    case Kind::stream_switch: return switch_name(tile, index);
    case Kind::merge:
      return fmt::format("STREAM_SWITCH_DETERMINISTIC_MERGE_ARB{}_{}", index,
                         std::array{"SLAVE0_1", "SLAVE2_3", "CTRL"}[word]);
    default: break;
  }
  const std::uint32_t offset = address & tile_offset_mask, page = offset & ~0xFFFU;
  std::string name = name_among(tile_registers[static_cast<unsigned>(tile)], offset);
  const bool has_events = tile == TileKind::memory
                              ? page == 0x94000
                              : page == 0x34000 || (tile == TileKind::compute && page == 0x14000);
  if (name.empty() && has_events) name = name_among(event_registers, offset - page);
  if (name.empty() && has_events) name = broadcast_block_name(tile, offset - page);
  // A compute tile has two modules, which use the same names.
  const bool is_of_memory_module = tile == TileKind::compute && offset < program_memory_offset;
  return !name.empty() && is_of_memory_module ? "MEMORY_MODULE_" + name : name;
}

}  // namespace

std::string port_name(TileKind kind, Side side, SwitchPort port) {
  constexpr std::array names{"AIE_CORE", "DMA",   "TILE_CTRL", "FIFO", "SOUTH",
                             "WEST",     "NORTH", "EAST",      "TRACE"};
  const char* bundle = names[static_cast<unsigned>(port.bundle)];
  if (port.bundle == Bundle::trace && kind == TileKind::compute)
    return port.channel == 0 ? "AIE_TRACE" : "MEM_TRACE";
  if (port.bundle == Bundle::trace || port.bundle == Bundle::control) return bundle;
  const bool is_joined = side == Side::master || port.bundle == Bundle::core;
  return fmt::format("{}{}{}", bundle, is_joined ? "" : "_", port.channel);
}

std::string register_name(std::uint32_t address) {
  const std::string name = known_name(address);
  return name.empty() ? fmt::format("{:#x}", address & tile_offset_mask) : name;
}

}  // namespace tilesim::design
