#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/core/operations.hpp"

// The operations of `memref` that give a buffer another layout.
namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Extents = std::vector<std::string>;

std::string extent(const Terms& item, CoreWriter& writer) {
  return "(int)" + writer.scalar(item[0]).text;
}

Extents extents(const Terms& list, CoreWriter& writer) {
  Extents all;
  for (const Terms& item : list.items()) all.push_back(extent(item, writer));
  return all;
}

// The type says what is static. The rest of `layout` goes to variables, lest its text grow.
void define_view(const Op& op, const std::string& pointer, const Layout& layout,
                 CoreWriter& writer) {
  Operand view = memref_at(pointer, view_type(op));
  if (layout.sizes.size() != view.layout.sizes.size() ||
      layout.strides.size() != layout.sizes.size())
    reject(op.place, "the result's type has another rank than its operands give");
  const auto keep = [&](std::string& part, const std::string& value) {
    if (part != "0" || value == "0") return;
    part = writer.counter(writer.fresh_name());
    writer.emit(op, fmt::format("{} = {};", part, value));
  };
  keep(view.layout.offset, layout.offset);
  for (std::size_t axis = 0; axis < layout.sizes.size(); ++axis) {
    keep(view.layout.sizes[axis], layout.sizes[axis]);
    keep(view.layout.strides[axis], layout.strides[axis]);
  }
  writer.define(op.result(), view);
}

// The strides of dimensions that follow one another, of which the last has that stride.
Extents packed_strides(const Extents& sizes, std::string stride) {
  Extents strides(sizes.size());
  for (std::size_t axis = sizes.size(); axis-- != 0;) {
    strides[axis] = stride;
    stride += " * " + sizes[axis];
  }
  return strides;
}

void subview(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  const Operand whole = writer.memref(terms[0]);
  Layout layout{element_offset(op, whole, terms.inside("["), writer)};
  const std::size_t rank = whole.layout.sizes.size();
  const auto sizes = terms.inside("[", 1).items(rank);
  const auto steps = terms.inside("[", 2).items(rank);
  // The result may leave out dimensions of size 1.
  const auto shape = view_type(op).shape;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const std::size_t kept = layout.sizes.size();
    if (sizes[axis][0].text == "1" && (kept == shape.size() || shape[kept] != 1)) continue;
    layout.sizes.push_back(extent(sizes[axis], writer));
    layout.strides.push_back(
        fmt::format("{} * {}", whole.layout.strides[axis], extent(steps[axis], writer)));
  }
  define_view(op, whole.text, layout, writer);
}

void reinterpret(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  const Operand offset = writer.scalar(terms.inside("[")[0]);
  define_view(op, writer.memref(terms[0]).text,
              {offset.constant == 0 ? "0" : "(int)" + offset.text,
               extents(terms.inside("[", 1), writer), extents(terms.inside("[", 2), writer)},
              writer);
}

void cast(const Op& op, CoreWriter& writer) {
  const Operand whole = writer.memref(op.terms()[0]);
  if (op.terms().after("to").inside("<").has("*")) refuse(op.place, "an unranked memref in a core");
  define_view(op, whole.text, whole.layout, writer);
}

// From `[[0, 1], [2]]`: the dimensions of the larger rank that make each of the smaller.
std::vector<std::vector<std::size_t>> reassociation(const Op& op, std::size_t rank) {
  std::vector<std::vector<std::size_t>> groups;
  for (const Terms& group : op.terms().inside("[").items()) {
    groups.emplace_back();
    for (const Terms& axis : group.inside("[").items())
      groups.back().push_back(axis[0].integer(0, static_cast<std::int64_t>(rank) - 1));
    if (groups.back().empty() || groups.back().size() > rank)
      reject(group.place(), "expected some of the dimensions");
  }
  return groups;
}

void collapse(const Op& op, CoreWriter& writer) {
  const Operand whole = writer.memref(op.terms()[0]);
  Layout layout{whole.layout.offset};
  for (const auto& group : reassociation(op, whole.layout.sizes.size())) {
    std::string& size = layout.sizes.emplace_back("1");
    std::string& stride = layout.strides.emplace_back("1");
    for (const std::size_t axis : group) {
      size += " * " + whole.layout.sizes[axis];
      if (whole.memref->shape[axis] != 1) stride = whole.layout.strides[axis];
    }
  }
  define_view(op, whole.text, layout, writer);
}

void expand(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  const Operand whole = writer.memref(terms[0]);
  Layout layout = memref_at(whole.text, view_type(op)).layout;
  layout.offset = whole.layout.offset;
  if (terms.has("output_shape"))
    layout.sizes = extents(terms.after("output_shape").inside("["), writer);
  const auto groups = reassociation(op, std::min(layout.sizes.size(), layout.strides.size()));
  if (groups.size() != whole.layout.strides.size())
    reject(op.place, "expected a group for each dimension");
  for (std::size_t from = 0; from < groups.size(); ++from) {
    const auto& axes = groups[from];
    Extents sizes(axes.size());
    std::ranges::transform(axes, sizes.begin(),
                           [&](std::size_t axis) { return layout.sizes[axis]; });
    const Extents strides = packed_strides(sizes, whole.layout.strides[from]);
    for (std::size_t at = 0; at < axes.size(); ++at) layout.strides[axes[at]] = strides[at];
  }
  define_view(op, whole.text, layout, writer);
}

// From `(i, j) -> (j, i)`.
void transpose(const Op& op, CoreWriter& writer) {
  const Operand whole = writer.memref(op.terms()[0]);
  const Terms map = op.terms().has("affine_map") ? op.terms().inside("<") : op.terms();
  const auto names = map.inside("(").items(whole.layout.sizes.size());
  Layout layout{whole.layout.offset};
  for (const Terms& result : map.inside("(", 1).items()) {
    const auto name =
        std::ranges::find(names, result[0].text, [](const Terms& each) { return each[0].text; });
    if (name == names.end()) reject(result.place(), "expected one of the map's dimensions");
    layout.sizes.push_back(whole.layout.sizes[name - names.begin()]);
    layout.strides.push_back(whole.layout.strides[name - names.begin()]);
  }
  define_view(op, whole.text, layout, writer);
}

// Unlike the others, it moves the pointer itself.
void view_bytes(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  const Operand bytes = writer.memref(terms[0]);
  const std::string pointer = writer.fresh_name();
  writer.declare("char* " + pointer);
  writer.emit(op, fmt::format("{} = {} + {} + (int){};", pointer, bytes.text, bytes.layout.offset,
                              writer.scalar(terms.inside("[")[0]).text));
  Extents sizes = memref_at(pointer, view_type(op)).layout.sizes;
  auto given = terms.inside("[", 1).items(std::ranges::count(sizes, "0"));
  for (auto next = given.begin(); std::string & size : sizes) {
    if (size == "0") size = extent(*next++, writer);
  }
  define_view(op, pointer, {"0", sizes, packed_strides(sizes, "1")}, writer);
}

// IREE gives a kernel the start of a buffer and an offset in this way.
void extract_metadata(const Op& op, CoreWriter& writer) {
  const Operand whole = writer.memref(op.terms()[0]);
  Operands results{memref_at(whole.text, {whole.memref->element, {}, {}})};
  for (const Extents& parts :
       {Extents{whole.layout.offset}, whole.layout.sizes, whole.layout.strides}) {
    for (const std::string& part : parts) results.push_back({part, &index_type()});
  }
  writer.define_results(op, results);
}

void dimension(const Op& op, CoreWriter& writer) {
  const Extents sizes = writer.memref(op.terms()[0]).layout.sizes;
  const std::string axis = writer.scalar(op.terms()[2]).text;
  std::string choice;
  for (std::size_t at = 0; at < sizes.size(); ++at)
    choice += fmt::format("{} == {} ? {} : ", axis, at, sizes[at]);
  writer.define(op.result(), writer.compute(op, index_type(), choice + "0"));
}

void assume_alignment(const Op& op, CoreWriter& writer) {
  writer.define(op.result(), writer.memref(op.terms().first(Kind::value)));
  op.terms().skip();  // It is a promise to the compiler.
}

constexpr NamedWriter views[] = {
    {"memref.subview", subview},
    {"memref.reinterpret_cast", reinterpret},
    {"memref.cast", cast},
    {"memref.memory_space_cast", cast},
    {"memref.collapse_shape", collapse},
    {"memref.expand_shape", expand},
    {"memref.transpose", transpose},
    {"memref.view", view_bytes},
    {"memref.extract_strided_metadata", extract_metadata},
    {"memref.dim", dimension},
    {"memref.assume_alignment", assume_alignment},
};

}  // namespace

bool write_view(const Op& op, CoreWriter& writer) { return write_by_name(views, op, writer); }

}  // namespace tilesim::design
