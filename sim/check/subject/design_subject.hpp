#pragma once

#include "sim/check/subject/subject.hpp"

namespace tilesim::check {

/// Its one entry is the runtime sequence, and each call is a dispatch.
extern const Toolchain design_toolchain;

}  // namespace tilesim::check
