// The operations that read the scratchpad. Its words are known here, so the array never sees it.
#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/sequence/step.hpp"
#include "sim/aie/design/lower/walk.hpp"

namespace tilesim::design {
namespace {

constexpr std::int64_t table_words = StateTable().size();

void create_scratchpad(const Step& step) {
  const Terms size = step.op.required("size");
  if (size[0].integer(4, 4 * table_words) % 4 != 0)
    reject(size.place(), "a scratchpad is whole 32-bit words");
  std::ignore = step.op.number("usage_type", 0);
}

void update_from_scratchpad(const Step& step) {
  const Op& op = step.op;
  const std::uint64_t word =
      step.lowering.state_table[op.required("state_table_idx")[0].integer(0, table_words - 1)];
  const std::uint64_t argument = op.number("func_arg", UINT32_MAX).value_or(0);
  const std::string_view function = op.terms().has("<") ? op.terms().inside("<")[0].read() : "incr";
  if (function != "mul" && function != "incr" && function != "decr")
    reject(op.place, "expected mul, incr or decr");
  const std::uint64_t addend = function == "mul"    ? word * argument
                               : function == "incr" ? word + argument
                                                    : word - argument;
  const std::uint32_t address = step.resolve(op.required("address")[0].integer());
  for (const std::uint32_t each : {address, address + 4}) step.check_register(each, "updating");
  step.stream().add({Command::Kind::add, address, static_cast<std::uint32_t>(addend),
                     static_cast<std::uint32_t>(addend >> 32)});
}

constexpr std::string_view sync_marker = "aiex.sync_scratchpad_parameters_from_host";

constexpr Rule rules[] = {
    {"aiex.npu.create_scratchpad", create_scratchpad},
    {"aiex.npu.update_from_scratchpad", update_from_scratchpad},
    {sync_marker, sync_parameters},
};

}  // namespace

std::span<const Rule> parameter_rules() { return rules; }

void sync_parameters(const Step& step) {
  const Design& design = step.design;
  for (const auto& [tile, core] : design.cores) {
    for (const auto& [name, buffer] : core.parameters) {
      const auto parameter =
          std::ranges::find(step.lowering.module.scratchpad, name, &ScratchpadParameter::name);
      step.write(step.word_of(design.buffers[buffer], 0),
                 step.lowering.state_table[parameter->index]);
    }
  }
  for (const auto& [tile, core] : design.cores) {
    if (core.parameter_lock)
      step.write(models::aie::lock_address(design.locks[*core.parameter_lock].id()), 1);
  }
}

bool opens_with_parameter_sync(const Op& sequence, const Design& design) {
  bool is_needed = std::ranges::any_of(
      design.cores, [](const auto& core) { return !core.second.parameters.empty(); });
  if (is_needed)
    walk(sequence.region(), [&](const Op& op) { is_needed &= op.name != sync_marker; });
  return sequence.flag("emit_parameter_sync_preamble", is_needed);
}

std::uint32_t offset_parameter(const Op& transfer, const Lowering& lowering) {
  auto index = transfer.number("offset_state_table_idx", table_words - 1);
  if (const auto name = transfer.attribute("offset_parameter"))
    index = parameter_named(lowering.module.scratchpad, (*name)[0]).index;
  return index ? lowering.state_table[*index] : 0;
}

}  // namespace tilesim::design
