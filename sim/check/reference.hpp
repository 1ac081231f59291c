#pragma once

#include <memory>

#include "sim/check/contract.hpp"
#include "sim/data/scratch_folder.hpp"

namespace tilesim::check {

/// Compiles the case's C++ reference for the host, unless `folder` holds it already. It runs as a
/// process of its own, so that a crash or a hang is only a ReferenceFailed.
Reference build_reference(const Case& one, std::shared_ptr<const ScratchFolder> folder);

}  // namespace tilesim::check
