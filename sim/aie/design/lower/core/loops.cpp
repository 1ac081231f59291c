#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/core/operations.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

struct Range {
  Operand first, end, step;
  const ScalarType* type = &index_type();
  bool is_unsigned = false;
};

// LLVM would narrow an index with small bounds in the same way.
void open_loop(const Op& op, const Term& name, const Range& range, CoreWriter& writer) {
  const auto is_small = [&](const Operand& bound) {
    return bound.constant && *bound.constant > (range.is_unsigned ? -1 : INT32_MIN / 2) &&
           *bound.constant < INT32_MAX / 2;
  };
  const bool is_narrow = is_small(range.first) && is_small(range.end) && is_small(range.step);
  const Operand index =
      writer.variable(is_narrow ? scalar_type({Kind::word, "i32", op.place}) : *range.type);
  writer.define(name.read(), index);
  writer.emit(op, fmt::format("for ({0} = {1}; ({4}){0} < ({4}){2}; {0} += ({4}){3}) {{",
                              index.text, range.first.text, range.end.text, range.step.text,
                              range.is_unsigned ? index.type->unsigned_cpp : index.type->cpp));
}

// From `(%name = %first, ...)`.
void carry(const Op& op, const Terms& terms, const Operands& carried, CoreWriter& writer) {
  if (carried.empty()) return;
  const auto items = terms.inside("(").items(carried.size());
  std::vector<const Term*> firsts(items.size());
  std::ranges::transform(items, firsts.begin(), [](const Terms& item) { return &item[2]; });
  writer.emit(op, writer.assignment(carried, firsts, op.place));
  writer.define_each(items, carried);
}

void counted_loop(const Op& op, const Term& name, const Range& range, CoreWriter& writer) {
  const Terms iteration = op.terms().after("iter_args");
  const Operands carried = iteration.empty() ? Operands() : writer.variables(result_types(op));
  carry(op, iteration, carried, writer);
  open_loop(op, name, range, writer);
  write_region(op.region(), writer, carried);
  writer.emit(op, "}");
  writer.define_results(op, carried);
}

Operand index_literal(std::int64_t number, const Op& op, CoreWriter& writer) {
  return writer.operand(Value{Value::Kind::integer, number}, op.place);
}

void scf_for(const Op& op, CoreWriter& writer) {
  const bool is_unsigned = op.terms()[0].is("unsigned");
  const Terms terms = op.terms().from(is_unsigned ? 1 : 0);
  Range range{writer.scalar(terms[2]), writer.scalar(terms.at("to")[0]),
              writer.scalar(terms.at("step")[0])};
  range.type = terms.has(":") ? &scalar_type(terms.after(":")[0]) : range.end.type;
  range.is_unsigned = is_unsigned;
  counted_loop(op, terms[0], range, writer);
}

void affine_for(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  const auto [first, end] = loop_bounds(terms);
  const std::int64_t step = terms.has("step") ? terms.at("step")[0].integer(1) : 1;
  counted_loop(op, terms[0],
               {write_affine(op, first, writer), write_affine(op, end, writer),
                index_literal(step, op, writer)},
               writer);
}

// A core runs them in order. From `(%i, %j) = (...) to (...) step (...)`, or `(%i, %j) in (...)`.
void parallel_loops(const Op& op, CoreWriter& writer) {
  const Terms terms = op.terms();
  if (!op.results.empty()) refuse(op.place, fmt::format("an '{}' with results", op.name));
  const auto names = terms.inside("(").items();
  const auto bound = [&](std::string_view keyword, std::size_t axis) {
    return writer.scalar(terms.after(keyword).inside("(").items(names.size())[axis][0]);
  };
  if (names.size() > max_rank) refuse(op.place, "a loop of so many dimensions");
  for (std::size_t axis = 0; axis < names.size(); ++axis) {
    open_loop(op, names[axis][0],
              terms.has("in") ? Range{index_literal(0, op, writer), bound("in", axis),
                                      index_literal(1, op, writer)}
                              : Range{bound("=", axis), bound("to", axis), bound("step", axis)},
              writer);
  }
  write_region(op.region(), writer);
  writer.emit(op, std::string(names.size(), '}'));
}

void while_loop(const Op& op, CoreWriter& writer) {
  const Operands carried = writer.variables(op.terms().after(":").inside("(").items());
  const Operands results = writer.variables(result_types(op));
  carry(op, op.terms(), carried, writer);
  writer.emit(op, "while (true) {");
  write_region(op.region(0), writer, results);
  write_region(op.region(1), writer, carried, results);
  writer.emit(op, "}");
  writer.define_results(op, results);
}

constexpr NamedWriter loops[] = {
    {"scf.for", scf_for},           {"affine.for", affine_for},
    {"scf.while", while_loop},      {"scf.parallel", parallel_loops},
    {"scf.forall", parallel_loops},
};

}  // namespace

bool write_loop(const Op& op, CoreWriter& writer) { return write_by_name(loops, op, writer); }

}  // namespace tilesim::design
