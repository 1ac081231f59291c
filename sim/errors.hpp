#pragma once

#include <stdexcept>

namespace tilesim {

/// The flags, files or sizes are wrong. Nothing has run. The command exits with 2.
struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The source does not compile, or needs something that is not modelled. The command exits with 3.
struct CannotBuild : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace tilesim
