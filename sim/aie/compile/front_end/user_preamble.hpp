#pragma once

#include <string>
#include <vector>

#include "sim/compile/build_request.hpp"

namespace tilesim::compile {

/// The user's -D and -include flags. Most go after the intrinsics, which every source gets unasked,
/// so that -DT=float cannot break a template there.
struct UserPreamble {
  std::vector<std::string> arguments;  ///< For the macros that configure the intrinsics.
  std::string text;                    ///< The rest, as directives.
};

UserPreamble user_preamble(const Source& source, const BuildRequest& request);

}  // namespace tilesim::compile
