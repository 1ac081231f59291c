#include "sim/base/source_text.hpp"

#include <fmt/format.h>

#include "sim/base/names.hpp"

namespace tilesim {

Source parse_source(std::string text) {
  Source source;
  for (std::size_t at = text.size(); at-- > 0;) {
    if (text[at] != ',') continue;
    const std::string option = text.substr(at + 1);
    const std::string key = option.substr(0, option.find('='));
    if (option.starts_with("-D")) {
      source.defines.insert(source.defines.begin(), option.substr(2));
    } else if (key != option && (same_name(key, "object") || same_name(key, "prefix"))) {
      std::string& value = same_name(key, "object") ? source.object : source.prefix;
      if (!value.empty() || option.size() == key.size() + 1)
        throw BadRequest(fmt::format("give ,{}= one value, in '{}'", key, text));
      value = option.substr(key.size() + 1);
    } else {
      continue;
    }
    text.resize(at);
  }
  source.path = text;
  return source;
}

std::string to_string(const Source& source) {
  std::string text = source.path;
  for (const std::string& define : source.defines) text.append(",-D").append(define);
  if (!source.object.empty()) text += ",object=" + source.object;
  if (!source.prefix.empty()) text += ",prefix=" + source.prefix;
  return text;
}

bool is_mlir(const Source& source) { return same_name(source.path.extension().string(), ".mlir"); }

}  // namespace tilesim
