#include <fmt/format.h>

#include "sim/aie/design/lower/core/writer.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using Form = std::pair<std::string_view, std::string_view>;

// The operands are {a} and {b} with their signs, and {x} and {y} without. Sums and products are
// made in {wide}, an unsigned type that C++ does not promote, so that they wrap.
constexpr Form operations[] = {
    {"addi", "({wide}){x} + {y}"},
    {"subi", "({wide}){x} - {y}"},
    {"muli", "({wide}){x} * {y}"},
    {"divsi", "{a} / {b}"},
    {"divui", "{x} / {y}"},
    {"remsi", "{a} % {b}"},
    {"remui", "{x} % {y}"},
    {"floordivsi", "{a} / {b} - ({a} % {b} != 0 && ({a} < 0) != ({b} < 0))"},
    {"ceildivsi", "{a} / {b} + ({a} % {b} != 0 && ({a} < 0) == ({b} < 0))"},
    {"ceildivui", "{x} / {y} + ({x} % {y} != 0)"},
    {"andi", "{x} & {y}"},
    {"ori", "{x} | {y}"},
    {"xori", "{x} ^ {y}"},
    {"shli", "({wide}){x} << {y}"},
    {"shrsi", "{a} >> {y}"},
    {"shrui", "{x} >> {y}"},
    {"minsi", "{a} < {b} ? {a} : {b}"},
    {"maxsi", "{a} > {b} ? {a} : {b}"},
    {"minui", "{x} < {y} ? {x} : {y}"},
    {"maxui", "{x} > {y} ? {x} : {y}"},
    {"addf", "{a} + {b}"},
    {"subf", "{a} - {b}"},
    {"mulf", "{a} * {b}"},
    {"divf", "{a} / {b}"},
    {"maximumf", "{b} != {b} || {a} <= {b} ? {b} : {a}"},
    {"minimumf", "{b} != {b} || {a} >= {b} ? {b} : {a}"},
    {"maxnumf", "{a} != {a} || {a} <= {b} ? {b} : {a}"},
    {"minnumf", "{a} != {a} || {a} >= {b} ? {b} : {a}"},
    {"negf", "-{a}"},
    {"extsi", "{a}"},
    {"extui", "{x}"},
    {"trunci", "{x}"},
    {"index_cast", "{a}"},
    {"index_castui", "{x}"},
    {"casts", "{a}"},
    {"castu", "{x}"},
    {"extf", "{a}"},
    {"truncf", "{a}"},
    {"sitofp", "{a}"},
    {"uitofp", "{x}"},
    {"fptosi", "{a}"},
    {"fptoui", "({unsigned_to}){a}"},
    {"bitcast", "__builtin_bit_cast({to}, {a})"},
};

constexpr Form integer_predicates[] = {
    {"eq", "{x} == {y}"}, {"ne", "{x} != {y}"},  {"slt", "{a} < {b}"}, {"sle", "{a} <= {b}"},
    {"sgt", "{a} > {b}"}, {"sge", "{a} >= {b}"}, {"ult", "{x} < {y}"}, {"ule", "{x} <= {y}"},
    {"ugt", "{x} > {y}"}, {"uge", "{x} >= {y}"},
};

constexpr Form float_predicates[] = {
    {"oeq", "{a} == {b}"},
    {"une", "{a} != {b}"},
    {"olt", "{a} < {b}"},
    {"ole", "{a} <= {b}"},
    {"ogt", "{a} > {b}"},
    {"oge", "{a} >= {b}"},
    {"ult", "!({a} >= {b})"},
    {"ule", "!({a} > {b})"},
    {"ugt", "!({a} <= {b})"},
    {"uge", "!({a} < {b})"},
    {"one", "{a} < {b} || {a} > {b}"},
    {"ueq", "!({a} < {b} || {a} > {b})"},
    {"ord", "{a} == {a} && {b} == {b}"},
    {"uno", "{a} != {a} || {b} != {b}"},
};

std::string_view form_of(std::span<const Form> forms, std::string_view name, const Op& op) {
  const auto found = std::ranges::find(forms, name, &Form::first);
  if (found == forms.end())
    refuse(op.place, op.name.ends_with(name) ? fmt::format("'{}'", op.name)
                                             : fmt::format("'{} {}'", op.name, name));
  return found->second;
}

}  // namespace

Operand constant_operand(const Op& op) {
  const Terms terms = op.terms();
  const ScalarType& type =
      scalar_type(terms.has(":") ? terms.after(":")[0] : Term{Kind::word, "i1", op.place});
  const std::uint64_t bits = literal_bits(terms[0], type);
  if (!type.is_float()) {
    const unsigned spare = 64 - type.bits;
    return {fmt::format("({}){:#x}ull", type.cpp, bits), &type,
            static_cast<std::int64_t>(bits << spare) >> spare};
  }
  return {fmt::format("__builtin_bit_cast({}, (unsigned {}){})", type.cpp,
                      type.bits == 16 ? "short" : "int", bits),
          &type};
}

bool write_arithmetic(const Op& op, CoreWriter& writer) {
  if (!is_arithmetic(op)) return false;
  const std::string_view name = op.name.substr(op.name.find('.') + 1);
  if (name == "constant") {
    writer.define(op.result(), constant_operand(op));
    return true;
  }
  const Terms terms = op.terms();
  const auto text = [&](std::size_t index) {
    return writer.scalar(terms.first(Kind::value, index)).text;
  };
  const ScalarType& type = scalar_type(terms.after(":")[0]);
  if (name == "select") {
    writer.compute(op, type, fmt::format("{} ? {} : {}", text(0), text(1), text(2)));
    return true;
  }

  const bool compares = name == "cmpi" || name == "cmpf";
  const std::string_view form = name == "cmpi" ? form_of(integer_predicates, terms[0].read(), op)
                                : compares     ? form_of(float_predicates, terms[0].read(), op)
                                               : form_of(operations, name, op);
  const ScalarType& result = compares          ? scalar_type({Kind::word, "i1", op.place})
                             : terms.has("to") ? scalar_type(terms.after("to")[0])
                                               : type;
  const std::size_t second = form.find("{b}") != form.npos || form.find("{y}") != form.npos ? 1 : 0;
  const auto with_sign = [&](std::size_t index) {
    return fmt::format("({}({}){})", type.bits == 1 ? "-" : "", type.cpp, text(index));
  };
  const auto without_sign = [&](std::size_t index) {
    return fmt::format("(({}){})", type.unsigned_cpp, text(index));
  };
  const std::string value =
      fmt::format(fmt::runtime(form), fmt::arg("a", with_sign(0)), fmt::arg("b", with_sign(second)),
                  fmt::arg("x", without_sign(0)), fmt::arg("y", without_sign(second)),
                  fmt::arg("to", result.cpp), fmt::arg("unsigned_to", result.unsigned_cpp),
                  fmt::arg("wide", type.bits == 64 ? "unsigned long long" : "unsigned"));
  writer.compute(op, result, result.bits == 1 ? "(" + value + ") & 1" : value);
  return true;
}

}  // namespace tilesim::design
