#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "sim/compile/signature.hpp"
#include "sim/compile/source.hpp"
#include "sim/source_location.hpp"

// Values as bytes, for the keys and entries of the cache.

/// Goes in the namespace cereal. The binding stops compiling when a field is added, so none can be
/// forgotten.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIELDS(Type, ...)                         \
  template <class Archive>                        \
  void serialize(Archive& archive, Type& whole) { \
    auto& [__VA_ARGS__] = whole;                  \
    archive(__VA_ARGS__);                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace cereal {

FIELDS(tilesim::Source, path, defines, text, object, prefix, prefixed, dirs, includes)
FIELDS(tilesim::SourceLocation, file, line, column, symbol, bundle)
FIELDS(tilesim::Parameter, name, declaration, is_buffer, type)
FIELDS(tilesim::Signature, name, symbol, is_extern_c, returns_aggregate, parameters, location,
       is_machine_code)

// A string would convert to a path, so these take the exact type.
template <class Archive, std::same_as<std::filesystem::path> Path>
void save(Archive& archive, const Path& path) {
  archive(path.native());
}

template <class Archive>
void load(Archive& archive, std::filesystem::path& path) {
  std::string text;
  archive(text);
  path = text;
}

}  // namespace cereal

namespace tilesim {

std::string packed(const auto&... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(values...);
  return std::move(stream).str();
}

void unpack(const std::string& bytes, auto&... values) {
  std::istringstream stream(bytes);
  cereal::BinaryInputArchive{stream}(values...);
}

}  // namespace tilesim
