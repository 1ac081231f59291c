#include "sim/aie/design/lower/scratchpad.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "sim/aie/design/lower/walk.hpp"
#include "sim/aie/design/mlir/unread.hpp"
#include "sim/base/scalars.hpp"
#include "sim/errors.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

constexpr unsigned table_words = StateTable().size();
constexpr std::string_view read_by_core = "aiex.read_scratchpad_parameter";

ScratchpadParameter read_declaration(const Op& op, unsigned position) {
  if (position == table_words)
    exceed(op.place, fmt::format("the scratchpad holds {} parameters", table_words));
  const auto kind = op.attribute("kind");
  const ScratchpadParameter parameter{
      op.terms().first(Kind::symbol).text, &scalar_type(op.terms().after(":")[0]),
      static_cast<unsigned>(op.number("state_table_idx", table_words - 1).value_or(position)),
      kind && (*kind)[0].integer(0, 1) == 1};
  if (parameter.type->bits > 32) exceed(op.place, "a parameter has at most 32 bits");
  refuse_unread(op);
  return parameter;
}

std::uint32_t encoded(const ScratchpadParameter& parameter, double value) {
  const auto bits = scalar_bits(value, parameter.type->element);
  if (!bits) {
    throw BadRequest(fmt::format("the parameter '{}' must be a number that fits {}", parameter.name,
                                 parameter.type->name));
  }
  const std::uint32_t word = *bits & UINT32_MAX >> (32 - parameter.type->bits);
  if (parameter.is_offset) return word;
  if (word > UINT32_MAX >> core_parameter_shift) {
    throw BadRequest(fmt::format("a core gets 30 bits of '{}', so it must be from 0 to {}",
                                 parameter.name, UINT32_MAX >> core_parameter_shift));
  }
  return word << core_parameter_shift;
}

[[noreturn]] void refuse_name(const std::string& name,
                              std::span<const ScratchpadParameter> parameters) {
  std::vector<std::string_view> names(parameters.size());
  std::ranges::transform(parameters, names.begin(), &ScratchpadParameter::name);
  throw BadRequest(fmt::format("'{}' is no scratchpad parameter; the design declares {}", name,
                               names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

}  // namespace

const ScratchpadParameter& parameter_named(std::span<const ScratchpadParameter> parameters,
                                           const Term& symbol) {
  const auto found = std::ranges::find(parameters, symbol.read(), &ScratchpadParameter::name);
  if (found != parameters.end()) return *found;
  reject(symbol.place, fmt::format("no 'aiex.scratchpad_parameter' declares '{}'", symbol.text));
}

std::vector<ScratchpadParameter> read_scratchpad(std::span<const Op> file) {
  std::vector<ScratchpadParameter> parameters;
  walk(file, [&](const Op& op) {
    if (op.name == "aiex.scratchpad_parameter")
      parameters.push_back(read_declaration(op, parameters.size()));
  });
  walk(file, [&](const Op& op) {
    if (op.name != "aie.dma_bd" && op.name != "aiex.npu.dma_memcpy_nd") return;
    const auto offset = op.attribute("offset_parameter");
    if (!offset) return;
    const ScratchpadParameter& parameter = parameter_named(parameters, (*offset)[0]);
    if (parameter.type->name != "i32") reject(offset->place(), "an offset parameter is an i32");
    parameters[&parameter - parameters.data()].is_offset = true;
  });
  walk(file, [&](const Op& op) {
    if (op.name != read_by_core) return;
    if (parameter_named(parameters, op.terms().first(Kind::symbol)).is_offset)
      reject(op.place, "a parameter is for cores or for offsets, and this one offsets a transfer");
    if (scalar_type(op.terms().after(":")[0]).name == "f32")
      exceed(op.place, "a core gets 30 bits of a parameter, which cannot hold an f32");
  });
  return parameters;
}

void add_parameter_buffers(Design& design) {
  for (auto& [tile, core] : design.cores) {
    walk(core.op->region(), [&](const Op& op) {
      if (op.name != read_by_core) return;
      const Term& symbol = op.terms().first(Kind::symbol);
      if (!core.parameters.try_emplace(symbol.text, design.buffers.size()).second) return;
      // The firmware writes two words.
      const MemRef words{&scalar_type({Kind::word, "i32", op.place}), {2}, {1}};
      design.buffers.push_back({std::string(symbol.text), op.place, tile, words});
      ++design.declared_buffers;
    });
    if (!core.op->flag("emit_parameter_sync_preamble", !core.parameters.empty())) continue;
    core.parameter_lock = design.locks.size();
    design.locks.push_back({"scratchpad parameters", core.op->place, tile});
  }
}

StateTable fill_state_table(std::span<const ScratchpadParameter> parameters,
                            const std::map<std::string, double>& values) {
  StateTable table{};
  for (const auto& [name, value] : values) {
    const auto found = std::ranges::find(parameters, name, &ScratchpadParameter::name);
    if (found != parameters.end()) {
      table[found->index] = encoded(*found, value);
      continue;
    }
    const auto index = Term(Kind::word, name, {}).as_integer();
    if (!index || *index < 0 || *index >= table_words) refuse_name(name, parameters);
    table[*index] = encoded({name, &scalar_type({Kind::word, "ui32", {}}), 0, true}, value);
  }
  return table;
}

}  // namespace tilesim::design
