#pragma once

#include <memory>
#include <optional>

#include "sim/aie/binary/object.hpp"
#include "sim/source_location.hpp"

namespace llvm {
class DWARFContext;
}

namespace tilesim::binary {

/// The source lines that an object's DWARF gives its code. Damaged data gives none.
class DebugLines {
 public:
  explicit DebugLines(const Object& object);

  /// Code that was inlined from the vendor's headers has the line that called it.
  [[nodiscard]] std::optional<SourceLocation> at(const Section& section,
                                                 std::uint32_t offset) const;

 private:
  std::shared_ptr<llvm::DWARFContext> dwarf_;
};

}  // namespace tilesim::binary
