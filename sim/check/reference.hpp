#pragma once

#include <memory>

#include "sim/check/contract.hpp"
#include "sim/data/scratch_folder.hpp"

namespace tilesim::check {

/// Compiles the case's C++ reference for the host, unless `folder` holds it already. It runs as a
/// process of its own, so that a crash or a hang is only a ReferenceFailed.
Reference build_reference(const Case& one, std::shared_ptr<const ScratchFolder> folder);

/// How a reference declares one of the kernel's parameters.
std::string reference_parameter(const std::string& name, ElementType type, bool is_buffer,
                                bool is_output);

}  // namespace tilesim::check
