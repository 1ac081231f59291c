#include "sim/aie/design/lower/core/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/aie/design/mlir/parser.hpp"
#include "sim/aie/jit/runtime/guest_state.hpp"

namespace tilesim::design {
namespace {

// The variables that hold a value of the target's type, each with what the source has for it.
std::vector<std::pair<std::string, std::string>> parts(const Operand& target, const Operand& source,
                                                       const Place& place) {
  std::vector<std::pair<std::string, std::string>> all{{target.text, source.text}};
  if (!target.memref) return all;
  const Layout &to = target.layout, &from = source.layout;
  if (to.sizes.size() != from.sizes.size() ||
      (to.offset == "0" && from.offset != "0" && source.memref->offset != 0))
    reject(place, "this memref is not of the type that is expected");
  if (to.offset != "0") all.emplace_back(to.offset, from.offset);
  for (std::size_t axis = 0; axis < to.sizes.size(); ++axis) {
    if (target.memref->shape[axis] == 0) all.emplace_back(to.sizes[axis], from.sizes[axis]);
    if (target.memref->strides[axis] == 0) all.emplace_back(to.strides[axis], from.strides[axis]);
  }
  return all;
}

}  // namespace

Operand memref_at(const std::string& pointer, const MemRef& type) {
  Operand result{.text = pointer, .memref = type};
  for (std::size_t axis = 0; axis < type.shape.size(); ++axis) {
    result.layout.sizes.push_back(std::to_string(type.shape[axis]));
    result.layout.strides.push_back(std::to_string(type.strides[axis]));
  }
  return result;
}

std::string vector_class(const MemRef& type, const Place& place) {
  const auto bytes = static_cast<std::uint64_t>(type.bytes());
  const ScalarType& lane = *type.element;
  if (!std::has_single_bit(bytes) || bytes < 16 || bytes > 128 || lane.bits < 8 || lane.bits > 32 ||
      lane.cpp.empty())
    refuse(place, fmt::format("a vector of {} x {}", type.count(), lane.name));
  return fmt::format("aie::vector<{}, {}>", lane.cpp, type.count());
}

std::string line_directive(const Place& place) {
  const SourceLocation shown = place.location();
  std::string name;
  for (const unsigned char byte : shown.file) name += fmt::format("\\{:03o}", byte);
  return fmt::format("#line {} \"{}\"\n", shown.line, name);
}

void CoreWriter::emit(const Op& op, const std::string& statement) {
  const SourceLocation shown = op.place.location();
  const bool keeps_file = std::exchange(file_, shown.file) == shown.file;
  statements_ += keeps_file ? fmt::format("#line {}\n", shown.line) : line_directive(op.place);
  statements_ += statement + '\n';
  if (statements_.size() > max_text_bytes) refuse(op.place, "a core whose code is this long");
}

std::string CoreWriter::fresh_name() { return fmt::format("v_{}", names_++); }

Operand CoreWriter::variable(const ScalarType& type) {
  Operand result{fresh_name(), &type};
  declare(fmt::format("{} {}", type.cpp, result.text));
  return result;
}

Operand CoreWriter::variable(const Terms& type) {
  if (type[0].is("vector")) {
    Operand result{.text = fresh_name(), .vector = vector_type(type)};
    declare(vector_class(*result.vector, type.place()) + ' ' + result.text);
    uses_api = true;
    return result;
  }
  if (!type[0].is("memref")) return variable(scalar_type(type[0]));
  Operand result = memref_at(fresh_name(), any_memref_type(type));
  declare("char* " + result.text);
  if (result.memref->offset != 0) result.layout.offset = counter(fresh_name());
  for (auto* extents : {&result.layout.sizes, &result.layout.strides}) {
    for (std::string& extent : *extents) {
      if (extent == "0") extent = counter(fresh_name());
    }
  }
  return result;
}

Operands CoreWriter::variables(const std::vector<Terms>& types) {
  Operands all(types.size());
  std::ranges::transform(types, all.begin(), [&](const Terms& type) { return variable(type); });
  return all;
}

std::string CoreWriter::counter(const std::string& name) {
  if (counters_.insert(name).second) declare(fmt::format("int {} = 0", name));
  return name;
}

void CoreWriter::define_each(const std::vector<Terms>& items, const Operands& values) {
  for (std::size_t at = 0; at < items.size(); ++at) define(items[at][0].read(), values[at]);
}

void CoreWriter::define_results(const Op& op, const Operands& values) {
  if (op.results.size() > values.size()) reject(op.place, "this has more results than types");
  for (std::size_t at = 0; at < op.results.size(); ++at) define(op.results[at], values[at]);
}

Operand CoreWriter::compute(const Op& op, const ScalarType& type, const std::string& value) {
  Operand result = variable(type);
  emit(op, fmt::format("{} = ({})({});", result.text, type.cpp, value));
  return result;
}

std::string CoreWriter::assignment(const Operands& targets, const std::vector<const Term*>& sources,
                                   const Place& place) {
  if (targets.size() != sources.size())
    reject(place, fmt::format("expected {} values, not {}", targets.size(), sources.size()));
  std::string reads;
  std::string writes;
  for (std::size_t at = 0; at < targets.size(); ++at) {
    const Operand& target = targets[at];
    const Term& name = *sources[at];
    const Operand source = target.memref   ? memref(name)
                           : target.vector ? vector(name)
                                           : scalar(name);
    for (const auto& [variable, value] : parts(target, source, name.place)) {
      reads += fmt::format("auto next_{} = {}; ", variable, value);
      writes += fmt::format("{0} = next_{0}; ", variable);
    }
  }
  return "{ " + reads + writes + "}";
}

Operand CoreWriter::operand(const Term& term) {
  if (term.kind == Term::Kind::word && !term.as_integer())
    refuse(term.place, fmt::format("'{}', in place of a value,", term.text));
  if (term.kind != Term::Kind::value)
    return operand(Value{Value::Kind::integer, term.integer()}, term.place);
  const auto found = values_.find(term.read());
  return found != values_.end() ? found->second : operand(design.scope[term], term.place);
}

Operand CoreWriter::operand(const Value& of_device, const Place& place) {
  const std::int64_t number = of_device.number;
  switch (of_device.kind) {
    case Value::Kind::integer:
      return {fmt::format("(long long){:#x}ull", static_cast<std::uint64_t>(number)), &index_type(),
              number};
    case Value::Kind::buffer: return memref_at(buffer(number, place), design.buffers[number].type);
    case Value::Kind::lock:
      locks.insert(number);
      return {std::to_string(lock(number, place)), &index_type()};
    default: refuse(place, "using a tile or a task in a core");
  }
}

Operand CoreWriter::scalar(const Term& term) {
  Operand found = operand(term);
  if (found.type == nullptr) reject(term.place, fmt::format("'{}' is not a scalar", term.text));
  return found;
}

Operand CoreWriter::memref(const Term& term) {
  Operand found = operand(term);
  if (!found.memref) reject(term.place, fmt::format("'{}' is not a memref", term.text));
  return found;
}

Operand CoreWriter::vector(const Term& term) {
  Operand found = operand(term);
  if (!found.vector) reject(term.place, fmt::format("'{}' is not a vector", term.text));
  return found;
}

unsigned CoreWriter::side(TileId owner, const std::string& name, const Place& place) const {
  if (const auto found = side_of(tile, owner)) return *found;
  exceed(place, fmt::format("core {} cannot reach '{}', on tile {}", to_string(tile), name,
                            to_string(owner)));
}

const std::map<std::string_view, Value>& CoreWriter::symbols() {
  if (!symbols_.empty()) return symbols_;
  for (std::int64_t index = 0; const TileBuffer& each : design.buffers)
    symbols_[each.name] = {Value::Kind::buffer, index++};
  for (std::int64_t index = 0; index < std::ssize(design.globals); ++index) {
    const Terms global = design.globals[index]->terms();
    if (global.has("="))
      symbols_[global.first(Term::Kind::symbol).text] = {Value::Kind::global, index};
  }
  return symbols_;
}

std::string CoreWriter::buffer(std::size_t index, const Place& place) {
  std::ignore = side(design.buffers[index].tile, design.buffers[index].name, place);
  if (std::ranges::count(buffers, index) == 0) buffers.push_back(index);
  if (buffers.size() > jit::max_arguments) refuse(place, "a core that uses over 64 buffers");
  return fmt::format("buffer_{}", index);
}

unsigned CoreWriter::lock(std::size_t index, const Place& place) const {
  const NamedLock& named = design.locks[index];
  return side(named.tile, named.name, place) * tile.traits().locks + *named.index;
}

std::string CoreWriter::function(const std::string& name) const {
  std::string parameters;
  for (const std::size_t index : buffers)
    parameters += fmt::format("{}char* buffer_{}", parameters.empty() ? "" : ", ", index);
  // As aiecc starts a core that rounds vectors. On AIE2P, its write misses the saturation mode.
  std::string modes;
  if (rounds) {
    modes = fmt::format("aie::set_rounding(aie::rounding_mode::{});",
                        rounds_integers ? "positive_inf" : "floor");
    if (design.topology.device.architecture == aie::Architecture::aie2)
      modes += " aie::set_saturation(aie::saturation_mode::saturate);";
  }
  return fmt::format("{}extern \"C\" void {}({}) {{ {}{}\n{}}}\n",
                     line_directive(design.cores.at(tile).op->place), name, parameters,
                     declarations_, modes, statements_);
}

}  // namespace tilesim::design
