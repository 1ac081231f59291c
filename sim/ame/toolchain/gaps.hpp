#pragma once

#include <string>

namespace tilesim::compile {

/// The parts of our linker script that place each variable, with a gap after it. A store that
/// starts just past an array then lands in no other, and a run can tell that it went astray.
struct SpacedVariables {
  std::string data, bss;

  /// Adds those of an object file in which each has a section of its own.
  void add(const std::string& object_file);

 private:
  unsigned count_ = 0;
};

}  // namespace tilesim::compile
