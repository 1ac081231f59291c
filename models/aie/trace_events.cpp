#include "models/aie/trace_events.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <vector>

namespace tilesim::models::aie {
namespace {

using enum Event::Source;

// Events whose numbers follow one another. The names come `count` times, with # counting from 0.
// A group has one name, and `count` members.
struct Run {
  unsigned first;
  Event::Source source;
  std::string names;
  unsigned count = 1;
};
using Runs = std::vector<Run>;

// `channel` is what stands before a channel's number.
Runs dma_events(unsigned first, const std::string& channel) {
  constexpr std::pair<const char*, const char*> kinds[] = {
      {"START_TASK", "START_TASK"},
      {"FINISHED_BD", "FINISHED_BD"},
      {"FINISHED_TASK", "FINISHED_TASK"},
      {"STALLED_LOCK", "STALLED_LOCK"},
      {"STREAM_STARVATION", "STREAM_BACKPRESSURE"},
      {"MEMORY_BACKPRESSURE", "MEMORY_STARVATION"}};
  Runs runs{{first++, group, "GROUP_DMA_ACTIVITY", 24}};
  for (const auto& [receiving, sending] : kinds) {
    const auto source =
        std::string_view(sending).starts_with("MEMORY") ? unmodelled : Event::Source::channel;
    runs.push_back({first, source, "DMA_S2MM_" + channel + "#_" + receiving, 2});
    runs.push_back({first + 2, source, "DMA_MM2S_" + channel + "#_" + sending, 2});
    first += 4;
  }
  return runs;
}

Runs port_events(unsigned first) {
  return {{first, group, "GROUP_STREAM_SWITCH", 32},
          {first + 1, port, "PORT_IDLE_# PORT_RUNNING_# PORT_STALLED_# PORT_TLAST_#", 8}};
}

Runs first_events(const std::string& counter, unsigned counters) {
  const unsigned combos = 5 + counters;
  return {{0, signal, "NONE"},
          {1, always, "TRUE"},
          {2, group, "GROUP_0", 8 + counters},
          {3, unmodelled, "TIMER_SYNC TIMER_VALUE_REACHED"},
          {5, unmodelled, counter, counters},
          {combos, combo, "COMBO_EVENT_#", 3},
          {combos + 3, unmodelled, "COMBO_EVENT_3"},
          {combos + 4, edge, "EDGE_DETECTION_EVENT_#", 2}};
}

Runs last_events(unsigned first, unsigned user_events) {
  return {{first, group, "GROUP_BROADCAST", broadcast_count},
          {first + 1, signal, "BROADCAST_#", broadcast_count},
          {first + 17, group, "GROUP_USER_EVENT", user_events},
          {first + 18, signal, "USER_EVENT_#", user_events}};
}

// The parts come in the order of their numbers, which is that of the groups' registers too.
std::vector<Event> spell_out(std::initializer_list<Runs> parts) {
  std::vector<Event> events(256);
  std::map<Event::Source, unsigned> counts;
  for (const Runs& runs : parts) {
    for (const auto& [first, source, names, count] : runs) {
      unsigned number = first;
      for (unsigned turn = 0; turn < (source == group ? 1 : count); ++turn) {
        std::istringstream words(names);
        for (std::string name; words >> name;) {
          if (const auto at = name.find('#'); at != std::string::npos)
            name.replace(at, 1, std::to_string(turn));
          const unsigned index = counts[name.starts_with("GROUP_") ? group : source]++;
          events[number++] = {name, source, index, source == group ? count : 0};
        }
      }
    }
  }
  return events;
}

std::vector<Event> core_events() {
  return spell_out(
      {first_events("PERF_CNT_#", 4),
       {{15, unmodelled, "GROUP_PC_EVENT PC_0 PC_1 PC_2 PC_3 PC_RANGE_0_1 PC_RANGE_2_3"},
        {22, group, "GROUP_STALL", 9},
        {23, signal, "MEMORY_STALL STREAM_STALL CASCADE_STALL LOCK_STALL"},
        {27, unmodelled, "DEBUG_HALTED"},
        {28, signal, "ACTIVE DISABLED"},
        {30, unmodelled, "ECC_ERROR_STALL ECC_SCRUBBING_STALL"},
        {32, group, "GROUP_PROGRAM_FLOW", 13},
        {33, signal, "INSTR_EVENT_#", 2},
        {35, unmodelled, "INSTR_CALL INSTR_RETURN"},
        {37, signal,
         "INSTR_VECTOR INSTR_LOAD INSTR_STORE INSTR_STREAM_GET INSTR_STREAM_PUT INSTR_CASCADE_GET "
         "INSTR_CASCADE_PUT INSTR_LOCK_ACQUIRE_REQ INSTR_LOCK_RELEASE_REQ"},
        {46, unmodelled,
         "GROUP_ERRORS_0 GROUP_ERRORS_1 SRS_OVERFLOW UPS_OVERFLOW FP_HUGE INT_FP_0 FP_INVALID "
         "FP_INF"},
        {55, unmodelled,
         "PM_REG_ACCESS_FAILURE STREAM_PKT_PARITY_ERROR CONTROL_PKT_ERROR AXI_MM_SLAVE_ERROR "
         "INSTR_DECOMPRSN_ERROR DM_ADDRESS_OUT_OF_RANGE PM_ECC_ERROR_SCRUB_CORRECTED "
         "PM_ECC_ERROR_SCRUB_2BIT PM_ECC_ERROR_1BIT PM_ECC_ERROR_2BIT PM_ADDRESS_OUT_OF_RANGE "
         "DM_ACCESS_TO_UNAVAILABLE LOCK_ACCESS_TO_UNAVAILABLE INSTR_WARNING INSTR_ERROR "
         "DECOMPRESSION_UNDERFLOW STREAM_SWITCH_PORT_PARITY_ERROR PROCESSOR_BUS_ERROR"}},
       port_events(73),
       last_events(106, 4)});
}

constexpr const char* memory_errors =
    "GROUP_ERRORS DM_ECC_ERROR_SCRUB_CORRECTED DM_ECC_ERROR_SCRUB_2BIT DM_ECC_ERROR_1BIT "
    "DM_ECC_ERROR_2BIT";

std::vector<Event> memory_events() {
  return spell_out(
      {first_events("PERF_CNT_#", 2),
       {{15, unmodelled, "GROUP_WATCHPOINT WATCHPOINT_0 WATCHPOINT_1"}},
       dma_events(18, ""),
       {{43, group, "GROUP_LOCK", 32},
        {44, lock, "LOCK_SEL#_ACQ_EQ LOCK_SEL#_ACQ_GE LOCK_#_REL LOCK_SEL#_EQUAL_TO_VALUE", 8},
        {76, unmodelled, "GROUP_MEMORY_CONFLICT"},
        {77, unmodelled, "CONFLICT_DM_BANK_#", 8},
        {86, unmodelled, memory_errors},
        {91, unmodelled,
         "DM_PARITY_ERROR_BANK_2 DM_PARITY_ERROR_BANK_3 DM_PARITY_ERROR_BANK_4 "
         "DM_PARITY_ERROR_BANK_5 DM_PARITY_ERROR_BANK_6 DM_PARITY_ERROR_BANK_7 DMA_S2MM_0_ERROR "
         "DMA_S2MM_1_ERROR DMA_MM2S_0_ERROR DMA_MM2S_1_ERROR LOCK_ERROR DMA_TASK_TOKEN_STALL"}},
       last_events(106, 4)});
}

std::vector<Event> shim_events() {
  return spell_out(
      {first_events("PERF_CNT_#", 2),
       dma_events(13, ""),
       {{38, group, "GROUP_LOCK", 24},
        {39, lock, "LOCK_#_ACQ_EQ LOCK_#_ACQ_GE LOCK_#_REL LOCK_#_EQUAL_TO_VALUE", 6},
        {63, unmodelled,
         "GROUP_ERRORS AXI_MM_SLAVE_ERROR CONTROL_PKT_ERROR STREAM_SWITCH_PARITY_ERROR "
         "AXI_MM_DECODE_NSU_ERROR AXI_MM_SLAVE_NSU_ERROR AXI_MM_UNSUPPORTED_TRAFFIC "
         "AXI_MM_UNSECURE_ACCESS_IN_SECURE_MODE AXI_MM_BYTE_STROBE_ERROR DMA_S2MM_ERROR "
         "DMA_MM2S_ERROR LOCK_ERROR DMA_TASK_TOKEN_STALL"}},
       port_events(76),
       {{109, group, "GROUP_BROADCAST_A", broadcast_count},
        {110, signal, "BROADCAST_A_#", broadcast_count},
        {126, signal, "USER_EVENT_#", 2}}});
}

std::vector<Event> memory_tile_events() {
  return spell_out(
      {first_events("PERF_CNT#_EVENT", 4),
       {{15, unmodelled, "GROUP_WATCHPOINT"}, {16, unmodelled, "WATCHPOINT_#", 4}},
       dma_events(20, "SEL"),
       {{45, group, "GROUP_LOCK", 32},
        {46, lock, "LOCK_SEL#_ACQ_EQ LOCK_SEL#_ACQ_GE LOCK_SEL#_REL LOCK_SEL#_EQUAL_TO_VALUE", 8}},
       port_events(78),
       {{111, unmodelled, "GROUP_MEMORY_CONFLICT"},
        {112, unmodelled, "CONFLICT_DM_BANK_#", 16},
        {128, unmodelled, memory_errors},
        {133, unmodelled,
         "DMA_S2MM_ERROR DMA_MM2S_ERROR STREAM_SWITCH_PARITY_ERROR STREAM_PKT_ERROR "
         "CONTROL_PKT_ERROR AXI_MM_SLAVE_ERROR LOCK_ERROR DMA_TASK_TOKEN_STALL"}},
       last_events(141, 2)});
}

}  // namespace

std::span<const Event> events_of(ModuleKind kind) {
  static const std::array tables{core_events(), memory_events(), shim_events(),
                                 memory_tile_events()};
  return tables[static_cast<unsigned>(kind)];
}

std::optional<unsigned> event_number(ModuleKind kind, std::string_view name) {
  if (name == "SPARSITY_OVERFLOW") name = "DECOMPRESSION_UNDERFLOW";  // As AIE2P calls it.
  const std::span events = events_of(kind);
  const auto found = std::ranges::find(events, name, &Event::name);
  if (name.empty() || found == events.end()) return std::nullopt;
  return found - events.begin();
}

unsigned broadcast_event(ModuleKind kind, unsigned channel) {
  static const std::array first_broadcast{*event_number(ModuleKind::core, "BROADCAST_0"),
                                          *event_number(ModuleKind::memory, "BROADCAST_0"),
                                          *event_number(ModuleKind::shim, "BROADCAST_A_0"),
                                          *event_number(ModuleKind::memory_tile, "BROADCAST_0")};
  return first_broadcast[static_cast<unsigned>(kind)] + channel;
}

}  // namespace tilesim::models::aie
