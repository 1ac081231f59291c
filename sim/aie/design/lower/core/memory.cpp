#include <fmt/format.h>

#include "sim/aie/design/lower/core/writer.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

std::string element_offset(const Operand& memref, const Terms& indices, CoreWriter& writer) {
  std::string offset = memref.offset;
  auto stride = memref.memref->strides.begin();
  for (const Terms& index : indices.items(memref.memref->strides.size())) {
    if (index.size() != 1) refuse(index.place(), "an index that is an expression");
    offset += fmt::format(" + (int){} * {}", writer.scalar(index[0]).text, *stride++);
  }
  return offset;
}

std::string element(const Op& op, const Operand& memref, const std::string& offset) {
  if (memref.memref->element->cpp.empty())
    refuse(op.place, fmt::format("'{}' on blocks of floats", op.name));
  return fmt::format("(({}*){})[{}]", memref.memref->element->cpp, memref.text, offset);
}

void define_view(const Op& op, Operand view, const std::string& offset, CoreWriter& writer) {
  view.memref = view_type(op);
  view.offset = "0";
  if (offset != "0" && offset != "(0)") {
    view.offset = writer.counter(writer.fresh_name());
    writer.emit(op, fmt::format("{} = {};", view.offset, offset));
  }
  writer.define(op.result(), view);
}

void copy(const Op& op, CoreWriter& writer) {
  const Operand from = writer.memref(op.terms()[0]);
  const Operand to = writer.memref(op.terms()[2]);
  if (from.memref->shape != to.memref->shape || !op.terms().has("to"))
    reject(op.place, "expected two memrefs of one shape");
  std::string loops;
  std::string source = from.offset;
  std::string target = to.offset;
  for (std::size_t axis = 0; axis < from.memref->shape.size(); ++axis) {
    loops += fmt::format("for (int i{0} = 0; i{0} < {1}; ++i{0}) ", axis, from.memref->shape[axis]);
    source += fmt::format(" + i{} * {}", axis, from.memref->strides[axis]);
    target += fmt::format(" + i{} * {}", axis, to.memref->strides[axis]);
  }
  writer.emit(op,
              fmt::format("{}{} = {};", loops, element(op, to, target), element(op, from, source)));
}

}  // namespace

bool write_memory_access(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  const std::string_view name = op.name;
  if (name == "memref.load" || name == "affine.load") {
    const Operand from = writer.memref(terms[0]);
    writer.compute(op, *from.memref->element,
                   element(op, from, element_offset(from, terms.inside("["), writer)));
  } else if (name == "memref.store" || name == "affine.store") {
    const Operand to = writer.memref(terms[2]);
    writer.emit(
        op, fmt::format("{} = {};", element(op, to, element_offset(to, terms.inside("["), writer)),
                        writer.scalar(terms[0]).text));
  } else if (name == "memref.subview") {
    const Operand whole = writer.memref(terms[0]);
    define_view(op, whole, element_offset(whole, terms.inside("["), writer), writer);
  } else if (name == "memref.reinterpret_cast") {
    define_view(op, writer.memref(terms[0]), writer.scalar(terms.inside("[")[0]).text, writer);
  } else if (name == "memref.cast" || name == "memref.collapse_shape" ||
             name == "memref.expand_shape") {
    const Operand whole = writer.memref(terms[0]);
    define_view(op, whole, whole.offset, writer);
  } else if (name == "memref.view") {
    const Operand bytes = writer.memref(terms[0]);
    const Operand view = writer.variable(terms.after("to"));
    writer.emit(op, fmt::format("{} = {} + {} + (int){};", view.text, bytes.text, bytes.offset,
                                writer.scalar(terms.inside("[")[0]).text));
    writer.define(op.result(), view);
  } else if (name == "memref.assume_alignment") {
    writer.define(op.result(), writer.memref(terms.first(Kind::value)));
    terms.skip();  // It is a promise to the compiler.
  } else if (name == "memref.copy") {
    copy(op, writer);
  } else {
    return false;
  }
  return true;
}

}  // namespace tilesim::design
