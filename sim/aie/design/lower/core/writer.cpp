#include "sim/aie/design/lower/core/writer.hpp"

#include <fmt/format.h>

#include "sim/aie/jit/runtime/guest_state.hpp"

namespace tilesim::design {

std::string line_directive(const Place& place) {
  std::string name;
  for (const unsigned char byte : place.file) name += fmt::format("\\{:03o}", byte);
  return fmt::format("#line {} \"{}\"\n", place.line, name);
}

void CoreWriter::emit(const Op& op, const std::string& statement) {
  statements_ += fmt::format("#line {}\n{}\n", op.place.line, statement);
}

std::string CoreWriter::fresh_name() { return fmt::format("v_{}", names_++); }

Operand CoreWriter::variable(const ScalarType& type) {
  Operand result{fresh_name(), &type};
  declarations_ += fmt::format("{} {}; ", type.cpp, result.text);
  return result;
}

Operand CoreWriter::variable(const Terms& type) {
  if (!type[0].is("memref")) return variable(scalar_type(type[0]));
  Operand result{.text = fresh_name(), .memref = memref_type(type)};
  declarations_ += fmt::format("char* {}; ", result.text);
  return result;
}

std::string CoreWriter::counter(const std::string& name) {
  if (counters_.insert(name).second) declarations_ += fmt::format("int {} = 0; ", name);
  return name;
}

void CoreWriter::compute(const Op& op, const ScalarType& type, const std::string& value) {
  const Operand result = variable(type);
  emit(op, fmt::format("{} = ({})({});", result.text, type.cpp, value));
  define(op.result(), result);
}

Operand CoreWriter::operand(const Term& term) {
  if (term.kind == Term::Kind::word && !term.as_integer())
    refuse(term.place, fmt::format("'{}', in place of a value,", term.text));
  if (term.kind != Term::Kind::value)
    return {fmt::format("({})", term.integer(INT32_MIN, INT32_MAX)), &index_type(), term.integer()};
  if (const auto found = values_.find(term.read()); found != values_.end()) return found->second;
  const Value& outer = design.scope[term];
  switch (outer.kind) {
    case Value::Kind::integer:
      return {fmt::format("(long long){:#x}ull", static_cast<std::uint64_t>(outer.number)),
              &index_type(), outer.number};
    case Value::Kind::buffer:
      return {.text = buffer(outer.number, term.place),
              .memref = design.buffers[outer.number].type};
    case Value::Kind::lock: return {std::to_string(lock(outer.number, term.place)), &index_type()};
    default: refuse(term.place, fmt::format("using '{}' in a core", term.text));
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

unsigned CoreWriter::side(TileId owner, const std::string& name, const Place& place) const {
  if (const auto found = side_of(tile, owner)) return *found;
  exceed(place, fmt::format("core {} cannot reach '{}', on tile {}", to_string(tile), name,
                            to_string(owner)));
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
  return fmt::format("{}extern \"C\" void {}({}) {{ {}\n{}}}\n",
                     line_directive(design.cores.at(tile).op->place), name, parameters,
                     declarations_, statements_);
}

}  // namespace tilesim::design
