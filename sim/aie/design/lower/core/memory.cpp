#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "sim/aie/design/lower/core/operations.hpp"
#include "sim/aie/design/mlir/unread.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

// Enough for any vector.
constexpr unsigned alignment = 64;

void load(const Op& op, CoreWriter& writer) {
  const Operand from = writer.memref(op.terms()[0]);
  const std::string offset = element_offset(op, from, op.terms().inside("["), writer);
  writer.define(op.result(),
                writer.compute(op, *from.memref->element, element_at(op, from, offset)));
}

void store(const Op& op, CoreWriter& writer) {
  const Operand to = writer.memref(op.terms()[2]);
  const std::string offset = element_offset(op, to, op.terms().inside("["), writer);
  writer.emit(
      op, fmt::format("{} = {};", element_at(op, to, offset), writer.scalar(op.terms()[0]).text));
}

void copy(const Op& op, CoreWriter& writer) {
  const Operand from = writer.memref(op.terms()[0]);
  const Operand to = writer.memref(op.terms()[2]);
  const auto may_match = [](std::int64_t a, std::int64_t b) { return a == b || a == 0 || b == 0; };
  if (!std::ranges::equal(from.memref->shape, to.memref->shape, may_match) || !op.terms().has("to"))
    reject(op.place, "expected two memrefs of one shape");
  std::string loops;
  std::string source = from.layout.offset;
  std::string target = to.layout.offset;
  for (std::size_t axis = 0; axis < from.layout.sizes.size(); ++axis) {
    loops += fmt::format("for (int i{0} = 0; i{0} < {1}; ++i{0}) ", axis, from.layout.sizes[axis]);
    source += fmt::format(" + i{} * {}", axis, from.layout.strides[axis]);
    target += fmt::format(" + i{} * {}", axis, to.layout.strides[axis]);
  }
  writer.emit(op, fmt::format("{}{} = {};", loops, element_at(op, to, target),
                              element_at(op, from, source)));
}

void allocate_on_stack(const Op& op, CoreWriter& writer) {
  const MemRef type = memref_type(op.terms());
  const std::string name = writer.fresh_name();
  writer.declare(
      fmt::format("alignas({}) char {}[{}]",
                  std::min<std::uint64_t>(std::bit_floor<std::uint64_t>(type.bytes()), alignment),
                  name, type.bytes()));
  writer.define(op.result(), memref_at(name, type));
}

void allocate_on_heap(const Op& op, CoreWriter& /*writer*/) {
  refuse(op.place, "'memref.alloc' in a core, which would need a heap,");
}

std::string global_name(const Op& global) {
  return fmt::format("global_{}_{}", global.place.line, global.place.column);
}

// One with no value is only declared, and the linker looks for a buffer of its name.
void get_global(const Op& op, CoreWriter& writer) {
  const Term& symbol = op.terms().first(Kind::symbol);
  const auto found = writer.symbols().find(symbol.text);
  if (found == writer.symbols().end()) {
    exceed(symbol.place,
           fmt::format("'{}' is no buffer and no global with a value, so the core cannot be linked",
                       symbol.text));
  }
  const Value& value = found->second;
  if (value.kind == Value::Kind::buffer) {
    writer.define(op.result(),
                  memref_at(writer.buffer(value.number, op.place), memref_type(op.terms())));
    return;
  }
  const Op& global = *writer.design.globals[value.number];
  const MemRef type = memref_type(global.terms());
  if (writer.globals.insert(&global).second) writer.global_bytes += type.bytes();
  if (writer.global_bytes > writer.tile.traits().memory_bytes)
    exceed(op.place,
           fmt::format("the globals of core {} outgrow its memory", to_string(writer.tile)));
  writer.define(op.result(), memref_at("(char*)" + global_name(global), type));
}

constexpr NamedWriter accesses[] = {
    {"memref.load", load},
    {"affine.load", load},
    {"memref.store", store},
    {"affine.store", store},
    {"memref.copy", copy},
    {"memref.alloca", allocate_on_stack},
    {"memref.alloc", allocate_on_heap},
    {"memref.get_global", get_global},
};

}  // namespace

std::string element_offset(const Op& op, const Operand& memref, const Terms& subscripts,
                           CoreWriter& writer) {
  const auto indices = affine_list(subscripts);
  const auto& strides = memref.layout.strides;
  if (indices.size() != strides.size())
    reject(subscripts.place(),
           fmt::format("expected {} subscripts, not {}", strides.size(), indices.size()));
  std::string offset = memref.layout.offset;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    const Operand index = write_affine(op, indices[axis], writer);
    if (index.constant != 0) offset += fmt::format(" + (int){} * {}", index.text, strides[axis]);
  }
  return offset;
}

std::string element_at(const Op& op, const Operand& memref, const std::string& offset) {
  const ScalarType& type = *memref.memref->element;
  if (type.cpp.empty())
    refuse(op.place, fmt::format("'{}' on elements of type '{}'", op.name, type.name));
  return fmt::format("(({}*){})[{}]", type.cpp, memref.text, offset);
}

std::string global_definition(const Op& global) {
  const Terms terms = global.terms();
  const MemRef type = memref_type(terms);
  const Terms value = terms.after("=");
  const bool is_set = !value.empty() && !value[0].is("uninitialized") && !value[0].is("{");
  const auto bytes = is_set ? dense_bytes(value, type) : std::vector<std::uint8_t>();
  refuse_unread(global);
  return fmt::format("{}alignas({}) static unsigned char {}[{}] = {{{}}};\n",
                     line_directive(global.place), alignment, global_name(global), type.bytes(),
                     fmt::join(bytes, ","));
}

bool write_memory_access(const Op& op, CoreWriter& writer) {
  return write_by_name(accesses, op, writer);
}

}  // namespace tilesim::design
