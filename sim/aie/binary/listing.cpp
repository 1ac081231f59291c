#include "sim/aie/binary/listing.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <array>
#include <iterator>

#include "sim/aie/binary/assembler/scanner.hpp"

namespace tilesim::binary {
namespace {

using report::Json;

constexpr std::array symbol_kinds{"label", "function", "data", "section"};
constexpr std::array bindings{"local", "global", "weak"};

std::string hex(std::span<const std::uint8_t> bytes) {
  return llvm::toHex(llvm::ArrayRef(bytes.data(), bytes.size()), /*LowerCase=*/true);
}

/// What the text of a bundle does not show for itself.
std::string comment_on(const ListedBundle& bundle, const Object& object) {
  if (bundle.refers_to) return "  // " + spelling(*bundle.refers_to);
  std::string comment;
  for (const Relocation& relocation : bundle.relocations) {
    const std::string target = spelling(object.symbols[relocation.symbol], relocation.addend);
    if (!bundle.text || bundle.text->find('#' + target) == std::string::npos)
      comment += fmt::format("  // relocated by {}", target);
  }
  return comment;
}

Json to_json(const ListedBundle& bundle, const Object& object) {
  Json labels = Json::array(), relocations = Json::array();
  for (const Symbol* label : bundle.labels) labels.push_back(label->name);
  for (const Relocation& relocation : bundle.relocations)
    relocations.push_back({{"symbol", object.symbols[relocation.symbol].name},
                           {"addend", relocation.addend},
                           {"type", report::or_null(relocation.elf_type)}});
  const auto line = bundle.section->lines.find(bundle.address);
  return {{"address", bundle.address},
          {"bytes", hex(bundle.bytes)},
          {"text", report::or_null(bundle.text)},
          {"object", object.name},
          {"section", bundle.section->name},
          {"line", line == bundle.section->lines.end() ? Json() : Json(line->second)},
          {"labels", std::move(labels)},
          {"relocations", std::move(relocations)},
          {"refers_to", bundle.refers_to ? Json(bundle.refers_to->name) : Json()}};
}

Json to_json(const Symbol& symbol, const Object& object) {
  return {{"name", symbol.name},
          {"kind", symbol_kinds[static_cast<unsigned>(symbol.kind)]},
          {"binding", bindings[static_cast<unsigned>(symbol.binding)]},
          {"object", object.name},
          {"section", symbol.section ? Json(object.sections[*symbol.section].name) : Json()},
          {"address", symbol.is_defined ? Json(symbol.value) : Json()},
          {"size", symbol.size}};
}

}  // namespace

std::string to_text(std::span<const Listing> listings) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (const auto& [object, bundles] : listings) {
    fmt::format_to(out, "{}{}: {}\n", text.empty() ? "" : "\n", printable(object->name),
                   aie::name(object->architecture));
    for (const ListedBundle& bundle : bundles) {
      if (bundle.address == bundle.section->address)
        fmt::format_to(out, "\nsection {}\n", printable(bundle.section->name));
      for (const Symbol* label : bundle.labels) fmt::format_to(out, "{}:\n", spelling(*label));
      fmt::format_to(out, "{:6x}  {:32}  {}{}\n", bundle.address, hex(bundle.bytes),
                     bundle.text.value_or("<unknown>"), comment_on(bundle, *object));
    }
  }
  return text;
}

Json to_json(std::span<const Listing> listings) {
  Json objects = Json::array(), symbols = Json::array(), all_bundles = Json::array(),
       errors = Json::array();
  for (const auto& [object, bundles] : listings) {
    objects.push_back({{"name", object->name},
                       {"target", aie::name(object->architecture)},
                       {"entry", report::or_null(object->entry)}});
    for (const auto& [line, message] : object->errors)
      errors.push_back({{"line", line}, {"message", message}});
    for (const Symbol& symbol : object->symbols)
      if (!symbol.name.empty() && symbol.kind != Symbol::Kind::section)
        symbols.push_back(to_json(symbol, *object));
    for (const ListedBundle& bundle : bundles) all_bundles.push_back(to_json(bundle, *object));
  }
  return {{"schema", report::schema},
          {"objects", std::move(objects)},
          {"errors", std::move(errors)},
          {"symbols", std::move(symbols)},
          {"bundles", std::move(all_bundles)}};
}

}  // namespace tilesim::binary
