#pragma once

#include "sim/aie/design/lower/sequence/task_table.hpp"

namespace tilesim::design {

/// What all operations of a dispatch share, in whichever sequence they stand.
struct Lowering {
  Lowering(const Module& module, const std::map<const Design*, Configuration>& configurations,
           const std::set<const Op*>& dynamic, const Dispatcher::Inputs& inputs);

  const Module& module;
  const std::vector<SequenceParameter> parameters = read_parameters(*module.sequence);
  const std::map<const Design*, Configuration>& configurations;
  const std::set<const Op*>& dynamic;  ///< As verify_sequence() gives them.
  const StateTable state_table;
  const Design* image;  ///< As Dispatcher::Inputs has it.
  InstructionStream stream;
  TaskTable tasks;
  /// For a sequence and a channel, how many of its copies name each descriptor.
  std::map<std::pair<const Op*, std::string_view>, std::map<std::int64_t, int>> copy_ids;
};

/// One operation, as it is being lowered.
struct Step {
  const Op& op;
  const Op& sequence;    ///< That holds it.
  const Design& design;  ///< That holds the sequence, and gives its names their meaning.
  Scope& scope;
  Lowering& lowering;

  [[nodiscard]] InstructionStream& stream() const { return lowering.stream; }
  [[nodiscard]] Terms operands() const { return op.terms().inside("("); }

  /// Throws CannotBuild if the device has none there.
  [[nodiscard]] TileId tile(std::int64_t column, std::int64_t row) const;
  [[nodiscard]] TileId tile(const Term& value) const;
  /// From `%tile, MM2S, 0`.
  [[nodiscard]] Port channel(const Terms& terms) const;

  /// The address of `count` words. If they leave the buffer, that is a finding.
  [[nodiscard]] std::uint32_t word_of(const TileBuffer& buffer, std::int64_t index,
                                      std::int64_t count = 1) const;
  /// `address` counts from the operation's `buffer`, or its `column` and `row`, if it has them.
  [[nodiscard]] std::uint32_t resolve(std::uint32_t address, std::int64_t count = 1) const;
  /// Refuses a register that is not modelled. `access` is such as "polling".
  void check_register(std::uint32_t address, std::string_view access) const;
  void write(std::uint32_t address, std::uint32_t value, std::uint32_t mask = UINT32_MAX) const;
  /// Points the shim's descriptor that has its offset at `address` into the host's memory.
  void patch(std::uint32_t address, std::uint64_t host) const;
};

struct Rule {
  /// A quiet operation does not wait, so the slices of a split task may be pushed after it.
  enum Order { ordered, quiet };

  std::string_view operation;
  void (*lower)(const Step&);
  Order order = ordered;
};

std::span<const Rule> task_rules();
std::span<const Rule> register_rules();
std::span<const Rule> reset_rules();
std::span<const Rule> parameter_rules();
std::span<const Rule> view_rules();
std::span<const Rule> trace_rules();

/// What aiecc adds at the end of a sequence that has an `aie.trace.host_config`.
void stop_trace(const Step& step);

/// Resets the array and loads the device that the operation names, unless the firmware would not.
void load_device(const Step& step);
/// Whether aiecc is to write such a load out as commands, which the firmware never skips.
bool is_expanded(const Op& load);

/// Copies the scratchpad's parameters to the design's cores, and lets those start.
void sync_parameters(const Step& step);
/// Whether aiecc does that at the top of the sequence.
bool opens_with_parameter_sync(const Op& sequence, const Design& design);
/// What the scratchpad adds to the start of an `aie.dma_bd` or a copy, in elements.
std::uint32_t offset_parameter(const Op& transfer, const Lowering& lowering);

}  // namespace tilesim::design
