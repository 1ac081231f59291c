#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/data/element_type.hpp"
#include "sim/source_location.hpp"

namespace tilesim {

struct Parameter {
  std::string name;
  std::string declaration;  ///< As the source spells it, for messages.
  bool is_buffer = false;
  /// Of the scalar, or of the buffer's elements. Empty for `void`, a struct or a vector by value.
  std::optional<ElementType> type;
};

/// A function that could be called from outside.
struct Signature {
  std::string name;
  std::string symbol;
  bool is_extern_c = false;
  bool returns_aggregate = false;
  std::vector<Parameter> parameters;
  SourceLocation location;
  /// Then it has no `parameters`, and takes whatever it is given.
  bool is_machine_code = false;
};

}  // namespace tilesim
