#include "sim/aie/design/mlir/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/base/scalars.hpp"

namespace tilesim::design {
namespace {

using enum ElementType;

constexpr ScalarType scalar_types[] = {
    {"index", int64, 64, "long long", "unsigned long long"},
    {"i1", boolean, 1, "bool", "bool"},
    {"i8", int8, 8, "signed char", "unsigned char"},
    {"i16", int16, 16, "short", "unsigned short"},
    {"i32", int32, 32, "int", "unsigned"},
    {"i64", int64, 64, "long long", "unsigned long long"},
    {"ui8", uint8, 8, "signed char", "unsigned char"},
    {"ui16", uint16, 16, "short", "unsigned short"},
    {"ui32", uint32, 32, "int", "unsigned"},
    {"ui64", uint64, 64, "long long", "unsigned long long"},
    {"bf16", bfloat16, 16, "bfloat16", ""},
    {"f32", float32, 32, "float", ""},
};

constexpr ScalarType opaque_types[] = {
    {"v8bfp16ebs8", uint8, 72, "", ""},
    {"v16bfp16ebs16", uint8, 136, "", ""},
    {"f16", uint16, 16, "", ""},
    {"f64", float64, 64, "", ""},
};

const ScalarType& element_type(const Term& name) {
  const auto* found = std::ranges::find(opaque_types, name.text, &ScalarType::name);
  return found != std::end(opaque_types) ? *found
                                         : scalar_type({Term::Kind::word, name.text, name.place});
}

// From `4x?xi32`, with the strides of a row-major layout.
MemRef shaped_type(const Terms& terms) {
  MemRef type;
  std::string spelling;  // MLIR allows blanks within a shape.
  for (const Term& term : terms) spelling += term.text;
  Term rest{Term::Kind::word, spelling, terms.place()};
  std::int64_t known = 1;
  while (rest.text.find_first_of("0123456789?*") == 0 && rest.text.find('x') != std::string::npos) {
    const Term size{Term::Kind::word, rest.text.substr(0, rest.text.find('x')), rest.place};
    if (type.shape.size() == max_rank)
      reject(rest.place, fmt::format("a type may have {} dimensions", max_rank));
    type.shape.push_back(size.is("?") || size.is("*") ? 0
                                                      : size.integer(0, max_array_bytes / known));
    known *= std::max<std::int64_t>(type.shape.back(), 1);
    rest.text.remove_prefix(size.text.size() + 1);
  }
  type.element = &element_type(terms.has("!aiex.bfp") ? terms.inside("<")[0] : rest);
  if (type.bytes() > std::int64_t{max_array_bytes}) reject(rest.place, "a memref may hold 1 GiB");
  type.strides.resize(type.shape.size());
  std::exclusive_scan(type.shape.rbegin(), type.shape.rend(), type.strides.rbegin(),
                      std::int64_t{1}, std::multiplies());
  return type;
}

// From `[64, ?], offset: 8`.
void read_strides(const Terms& layout, MemRef& type) {
  auto stride = type.strides.begin();
  for (const Terms& item : layout.inside("[").items(type.shape.size()))
    *stride++ = item[0].is("?") ? 0 : item[0].integer(INT32_MIN, INT32_MAX);
  if (const auto offset = layout.find("offset"))
    type.offset = (*offset)[1].is("?") ? std::nullopt
                                       : std::optional((*offset)[1].integer(INT32_MIN, INT32_MAX));
}

constexpr std::int64_t max_dense_bytes = 1 << 20;

void flatten(const Terms& terms, std::vector<const Term*>& literals) {
  for (const Term& term : terms) {
    if (term.is("[")) {
      flatten({term.terms, term.place}, literals);
    } else if (!term.is(",")) {
      literals.push_back(&term);
    }
  }
}

std::vector<std::uint8_t> hexadecimal_bytes(const Term& blob) {
  std::vector<std::uint8_t> bytes;
  for (std::size_t at = 2; at < blob.read().size(); at += 2) {
    const std::string digits = "0x" + std::string(blob.text.substr(at, 2));
    bytes.push_back(Term{Term::Kind::word, digits, blob.place}.integer());
  }
  return bytes;
}

}  // namespace

const ScalarType& scalar_type(const Term& term) {
  if (term.kind != Term::Kind::word) reject(term.place, "expected a type");
  const std::string_view name = term.text.substr(term.text.starts_with("si") ? 1 : 0);
  for (const ScalarType& type : scalar_types) {
    if (type.name == name) return type;
  }
  refuse(term.place, fmt::format("the type '{}', in this place,", term.text));
}

const ScalarType& index_type() { return scalar_types[0]; }

std::int64_t MemRef::count() const {
  return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
}

MemRef any_memref_type(const Terms& terms) {
  const Terms inside = terms.at("memref").inside("<");
  MemRef type = shaped_type(inside.before(","));
  // All buffers of a tile share one address space, whatever number their memory space has.
  for (const Terms& item : inside.after(",").items()) {
    if (item[0].is("strided")) {
      read_strides(item.inside("<"), type);
    } else if (!item[0].as_integer() && item[0].kind != Term::Kind::string) {
      refuse(item.place(), fmt::format("a memref with the layout '{}'", item[0].text));
    }
  }
  return type;
}

MemRef memref_type(const Terms& terms) {
  MemRef type = any_memref_type(terms);
  if (type.count() == 0)
    refuse(terms.at("memref").place(), "a memref that is empty or of dynamic size, in this place,");
  return type;
}

MemRef vector_type(const Terms& terms) { return shaped_type(terms.at("vector").inside("<")); }

MemRef view_type(const Op& op) {
  for (const Term& term : op.terms()) {
    if (!term.is("{")) Terms({&term, 1}, term.place).skip();
  }
  const Terms types = op.terms().after(":");
  return any_memref_type(types.after(types.has("into") ? "into" : "to"));
}

std::uint64_t literal_bits(const Term& literal, const ScalarType& type) {
  if (!type.is_float() || literal.text.starts_with("0x")) {
    if (type.bits == 64) return literal.integer();
    const std::int64_t range = std::int64_t{1} << type.bits;
    return literal.integer(-range / 2, range - 1) & (range - 1);
  }
  const std::string text(literal.read());
  char* end = nullptr;
  const auto bits = scalar_bits(std::strtod(text.c_str(), &end), type.element);
  if (*end != 0 || !bits) reject(literal.place, fmt::format("'{}' is no {}", text, type.name));
  return *bits;
}

std::vector<std::uint8_t> dense_bytes(const Terms& terms, const MemRef& type) {
  if (type.bytes() > max_dense_bytes) reject(terms.place(), "initial values may fill 1 MiB");
  if (terms.has("dense_resource")) refuse(terms.place(), "a 'dense_resource'");
  if (type.element->cpp.empty())
    refuse(terms.place(),
           fmt::format("giving values to elements of type '{}'", type.element->name));
  std::vector<const Term*> literals;
  flatten(terms.at("dense").inside("<"), literals);
  std::vector<std::uint8_t> bytes;
  for (const Term* literal : literals) {
    if (literal->kind == Term::Kind::string) {
      bytes = hexadecimal_bytes(*literal);
      continue;
    }
    const std::uint64_t bits = literal_bits(*literal, *type.element);
    for (unsigned byte = 0; byte < type.element->bytes(); ++byte) bytes.push_back(bits >> 8 * byte);
  }
  if (const unsigned size = type.element->bytes(); bytes.size() == size) {
    bytes.resize(type.bytes());
    for (std::size_t at = size; at < bytes.size(); ++at) bytes[at] = bytes[at - size];
  }
  if (std::ssize(bytes) != type.bytes()) {
    reject(terms.place(), fmt::format("{} values are given for {} elements",
                                      bytes.size() / type.element->bytes(), type.count()));
  }
  return bytes;
}

}  // namespace tilesim::design
