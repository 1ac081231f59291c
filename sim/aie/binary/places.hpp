#pragma once

#include "sim/aie/binary/debug_lines.hpp"

namespace tilesim::binary {

/// Says where a bundle of one object is, in terms that its user knows.
class Places {
 public:
  explicit Places(const Object& object);

  /// Its line in assembly, or else its symbol and offset.
  [[nodiscard]] SourceLocation of_bundle(const Section& section, std::uint32_t offset) const;
  /// The same, unless there is debug data to give the line that it was compiled from.
  [[nodiscard]] SourceLocation in_source(const Section& section, std::uint32_t offset) const;

 private:
  const Object& object_;
  DebugLines debug_lines_;
  std::map<const Section*, std::map<std::uint32_t, SourceLocation>> bundles_;
};

}  // namespace tilesim::binary
