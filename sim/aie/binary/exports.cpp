#include "sim/aie/binary/exports.hpp"

#include <llvm/Demangle/Demangle.h>

#include <cstdlib>
#include <memory>

namespace tilesim::binary {

bool is_function(const Symbol& symbol, const Object& object) {
  if (!symbol.section || object.sections[*symbol.section].kind != Section::Kind::code) return false;
  return symbol.kind == Symbol::Kind::function ||
         (symbol.kind == Symbol::Kind::label && symbol.binding != Symbol::Binding::local);
}

std::string short_name(const Symbol& symbol) {
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(symbol.name.c_str()) || !demangler.isFunction()) return symbol.name;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return name.get();
}

std::vector<Signature> signatures_of(const Object& object) {
  std::vector<Signature> signatures;
  for (const Symbol& symbol : object.symbols) {
    if (!is_function(symbol, object)) continue;
    const std::string spelt = short_name(symbol);
    const auto& lines = object.sections[*symbol.section].lines;
    const auto line = lines.find(symbol.value);
    signatures.push_back(
        {.name = spelt,
         .symbol = symbol.name,
         .is_extern_c = spelt == symbol.name && symbol.binding != Symbol::Binding::local,
         .parameters = {},
         .location = line == lines.end() ? SourceLocation{.file = object.name, .symbol = spelt}
                                         : SourceLocation{object.name, line->second},
         .is_machine_code = true});
  }
  return signatures;
}

void prefix_symbols(Object& object, const std::string& prefix, const std::string& only) {
  for (Symbol& symbol : object.symbols) {
    if (symbol.is_public() && (only.empty() || symbol.name == only)) symbol.name.insert(0, prefix);
  }
}

}  // namespace tilesim::binary
