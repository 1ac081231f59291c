#pragma once

#include <stdexcept>

#include "sim/source_location.hpp"

namespace tilesim {

/// The flags, files or sizes are wrong. Nothing has run. The command exits with 2.
struct BadRequest : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The source does not compile, or needs something that is not modelled. The command exits with 3.
struct CannotBuild : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Calls `work`, and puts `place` before the message of any BadRequest that it throws.
template <class Work>
auto blame(const SourceLocation& place, const Work& work) {
  try {
    return work();
  } catch (const BadRequest& error) {
    throw BadRequest(to_string(place) + ": " + error.what());
  }
}

}  // namespace tilesim
