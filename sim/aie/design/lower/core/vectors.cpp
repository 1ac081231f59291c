#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>

#include "sim/aie/design/lower/core/operations.hpp"

// Vectors, as MLIR-AIR prints them and as aiecc turns them into `aievec`. Each operation becomes
// the call of aie_api that has the same instructions. So a narrow product leaves an accumulator
// under the core's modes, and need not wrap as MLIR says.
namespace tilesim::design {
namespace {

using Kind = Term::Kind;

struct Row {
  std::string_view names;
  std::string_view results;  // The types of lane that it may give.
  // Of the operands {0} to {2}, the result's lane {T}, and an accumulator {A} for the first
  // operand.
  std::string_view expression;
  enum class Rounds { never, if_narrow, always } rounds = Rounds::never;
};
using enum Row::Rounds;

constexpr std::string_view integers = "i8 i16 i32", any = "i8 i16 i32 bf16 f32";

// clang-format off
constexpr Row rows[] = {
    {"arith.addi", integers, "aie::add({0}, {1})"},
    {"arith.subi", integers, "aie::sub({0}, {1})"},
    {"arith.andi", integers, "aie::bit_and({0}, {1})"},
    {"arith.ori", integers, "aie::bit_or({0}, {1})"},
    {"arith.xori", integers, "aie::bit_xor({0}, {1})"},
    {"arith.muli", integers, "aie::mul({0}, {1}).to_vector<{T}>(0)", always},
    {"arith.addf aievec.add_elem", any, "aie::add({0}, {1})", if_narrow},
    {"arith.subf aievec.sub_elem", any, "aie::sub({0}, {1})", if_narrow},
    {"arith.minsi arith.minimumf aievec.min", "i8 i16 i32 bf16", "aie::min({0}, {1})"},
    {"arith.maxsi arith.maximumf arith.maxnumf aievec.max", "i8 i16 i32 bf16", "aie::max({0}, {1})"},
    {"arith.mulf", "bf16", "aie::mul({0}, {1}).to_vector<{T}>()", always},
    {"vector.fma", "bf16", "aie::mac({A}({2}), {0}, {1}).to_vector<{T}>()", always},
    {"arith.extf aievec.ups", "f32", "{A}({0}).to_vector<{T}>()"},
    {"arith.truncf", "bf16", "{A}({0}).to_vector<{T}>()", always},
    {"aievec.mul_elem", "i32 f32", "aie::mul({0}, {1}).to_vector<{T}>(0)"},
    {"aievec.mac_elem", "i32 f32", "aie::mac({A}({2}), {0}, {1}).to_vector<{T}>(0)"},
    {"aievec.srs", any, "{A}({0}).to_vector<{T}>({1})", always},
    {"aievec.cast vector.shape_cast vector.bitcast", any, "{0}.cast_to<{T}>()"},
};
// clang-format on

bool lists(std::string_view list, std::string_view word) {
  return llvm::is_contained(llvm::split(list, ' '), llvm::StringRef(word));
}

// Of the last vector type that is named.
Operand result_variable(const Op& op, CoreWriter& writer) {
  Terms type = op.terms().after(":");
  for (Terms rest = type; rest.has("vector"); rest = rest.after("vector"))
    type = rest.from(rest.before("vector").size());
  std::ignore = op.terms().has("to");
  if (!type[0].is("vector")) reject(type.place(), "expected the type of a vector");
  return writer.variable(type);
}

void define(const Op& op, Operand result, const std::string& value, CoreWriter& writer) {
  writer.emit(op, fmt::format("{} = {};", result.text, value));
  result.is_product = op.name == "arith.muli" || op.name == "arith.mulf";
  writer.define(op.result(), std::move(result));
}

void calculate(const Op& op, CoreWriter& writer) {
  const Row* row =
      std::ranges::find_if(rows, [&](const Row& each) { return lists(each.names, op.name); });
  if (row == std::end(rows)) refuse(op.place, fmt::format("'{}' on vectors", op.name));
  const Operand result = result_variable(op, writer);
  const ScalarType& lane = *result.vector->element;
  const MemRef first = *writer.vector(op.terms().first(Kind::value)).vector;
  // aiecc has a sequence of its own for a product of floats.
  const bool multiplies_floats =
      lists("aievec.mul_elem aievec.mac_elem", op.name) && first.element->name == "f32";
  if (!lists(row->results, lane.name) || multiplies_floats)
    refuse(op.place, fmt::format("'{}' from vectors of {} to one of {}", op.name,
                                 first.element->name, lane.name));

  std::array<std::string, 3> texts;
  for (std::size_t at = 0; at < texts.size(); ++at) {
    if (row->expression.find(fmt::format("{{{}}}", at)) == std::string_view::npos) continue;
    const Operand operand = writer.operand(op.terms().first(Kind::value, at));
    if (operand.is_product && op.name.starts_with("arith.add"))
      refuse(op.place, "adding to a product of vectors, which aiecc may fuse,");
    texts[at] = operand.text;
  }
  const std::string accumulator =
      fmt::format("aie::accum<{}, {}>", lane.is_float() ? "accfloat" : "acc32", first.count());
  if (row->rounds == always || (row->rounds == if_narrow && lane.name == "bf16")) {
    writer.rounds = true;
    writer.rounds_integers |= !lane.is_float();
  }
  define(op, result,
         fmt::format(fmt::runtime(row->expression), texts[0], texts[1], texts[2],
                     fmt::arg("T", lane.cpp), fmt::arg("A", accumulator)),
         writer);
}

void broadcast(const Op& op, const Operand& result, const Operand& scalar, CoreWriter& writer) {
  define(op, result,
         fmt::format("aie::broadcast<{0}, {1}>(({0}){2})", result.vector->element->cpp,
                     result.vector->count(), scalar.text),
         writer);
}

void broadcast_scalar(const Op& op, CoreWriter& writer) {
  const Operand source = writer.operand(op.terms()[0]);
  if (source.vector) refuse(op.place, "broadcasting a vector");
  broadcast(op, result_variable(op, writer), writer.scalar(op.terms()[0]), writer);
}

void constant(const Op& op, CoreWriter& writer) {
  const Operand result = result_variable(op, writer);
  const Term zero{Kind::word, "0", op.place};
  const Term& literal = op.name == "ub.poison" ? zero : op.terms().at("dense").inside("<")[0];
  if (literal.kind != Kind::word) refuse(literal.place, "a constant vector whose lanes differ");
  broadcast(op, result, scalar_constant(literal, *result.vector->element), writer);
}

// Of a run of elements that follow one another, and lie inside the memref.
std::string address(const Op& op, const Term& name, const MemRef& vector, CoreWriter& writer) {
  const Operand memref = writer.memref(name);
  const MemRef& type = *memref.memref;
  bool is_run = vector.element == type.element && vector.shape.size() <= type.shape.size();
  for (std::size_t back = 1; is_run && back <= vector.shape.size(); ++back)
    is_run =
        vector.shape.end()[-back] == 1 || type.strides.end()[-back] == vector.strides.end()[-back];
  if (const auto map = op.attribute("permutation_map")) {
    const Terms inside = map->inside("<");
    is_run &=
        std::ranges::equal(inside.inside("(", 1),
                           inside.inside("(").from(2 * (type.shape.size() - vector.shape.size())),
                           {}, &Term::text, &Term::text);
    map->skip();
  }
  if (!is_run)
    refuse(op.place, fmt::format("a '{}' of elements that do not follow one another", op.name));
  if (op.name.starts_with("vector.transfer")) {
    const auto promise = op.attribute("in_bounds");
    if (!promise || promise->inside("[").has("false"))
      refuse(op.place, fmt::format("a '{}' that may be out of bounds", op.name));
    promise->skip();
  }
  return '&' + element_at(op, memref, element_offset(op, memref, op.terms().inside("["), writer));
}

void load(const Op& op, CoreWriter& writer) {
  const Operand result = result_variable(op, writer);
  if (op.name == "vector.transfer_read")
    std::ignore = writer.scalar(op.terms().first(Kind::value, 1));  // The padding.
  define(op, result,
         fmt::format("aie::load_v<{}>({})", result.vector->count(),
                     address(op, op.terms()[0], *result.vector, writer)),
         writer);
}

void store(const Op& op, CoreWriter& writer) {
  const Operand value = writer.vector(op.terms()[0]);
  writer.emit(op, fmt::format("aie::store_v({}, {});",
                              address(op, op.terms()[2], *value.vector, writer), value.text));
}

void extract(const Op& op, CoreWriter& writer) {
  const Operand source = writer.vector(op.terms()[0]);
  const Terms position = op.terms().inside("[");
  if (position.items().size() != source.vector->shape.size() || !op.terms().has("from"))
    refuse(op.place, "extracting more than a lane");
  const std::string lane = element_offset(op, memref_at("", *source.vector), position, writer);
  writer.define(op.result(), writer.compute(op, *source.vector->element,
                                            fmt::format("{}.get({})", source.text, lane)));
}

// Those of integers, whose result does not depend on their order.
void reduce(const Op& op, CoreWriter& writer) {
  const std::string_view kind = op.terms().inside("<")[0].read();
  const Operand source = writer.vector(op.terms().first(Kind::value));
  const ScalarType& lane = *source.vector->element;
  if (lane.is_float() || !lists("add minsi maxsi", kind) || !op.terms().has("into"))
    refuse(op.place, fmt::format("a reduction of {} by '{}'", lane.name, kind));
  Operand result =
      writer.compute(op, lane, fmt::format("aie::reduce_{}({})", kind.substr(0, 3), source.text));
  if (const auto values = op.terms().all(Kind::value); values.size() > 1) {
    const Arithmetic combine(op, kind == "add" ? "addi" : kind);
    result =
        writer.compute(op, lane, combine.expression(result.text, writer.scalar(*values[1]).text));
  }
  writer.define(op.result(), result);
}

constexpr NamedWriter others[] = {
    {"arith.constant", constant},
    {"ub.poison", constant},
    {"vector.broadcast", broadcast_scalar},
    {"aievec.broadcast_scalar", broadcast_scalar},
    {"vector.load", load},
    {"vector.transfer_read", load},
    {"vector.store", store},
    {"vector.transfer_write", store},
    {"vector.extract", extract},
    {"vector.reduction", reduce},
};

}  // namespace

bool write_vector_operation(const Op& op, CoreWriter& writer) {
  const bool is_lanewise =
      (is_arithmetic(op) || op.name == "ub.poison") && op.terms().has("vector");
  if (!is_lanewise && !op.name.starts_with("vector.") && !op.name.starts_with("aievec."))
    return false;
  if (write_by_name(others, op, writer)) return true;
  // Accumulators are kept as vectors, so a cast between the two changes nothing.
  std::ignore = op.flag("isResAcc");
  calculate(op, writer);
  return true;
}

}  // namespace tilesim::design
