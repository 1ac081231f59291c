#pragma once

#include <span>
#include <string_view>

#include "isa/aie/operation.hpp"

namespace tilesim {
class Lanes;
}

namespace tilesim::shortcuts {

class Call;

struct Shortcut {
  std::string_view row;
  /// The result's first lanes. Those that it leaves out are zero.
  Lanes (*emit)(Call&);
};

std::span<const Shortcut> float_shortcuts();
std::span<const Shortcut> integer_shortcuts();

/// Null for a row that has none.
const Shortcut* shortcut_for(const aie::Operation& row);

}  // namespace tilesim::shortcuts
