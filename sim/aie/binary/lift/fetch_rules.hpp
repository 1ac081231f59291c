// What the fetch unit asks of the layout of code. Each check is of the builder's current bundle.
#pragma once

#include "sim/aie/binary/lift/core_builder.hpp"

namespace tilesim::binary {

/// `what` says how the bundle gets there, as in "jumps to".
void check_alignment(CoreBuilder& ir, std::uint32_t target, std::string_view what);
void check_loop_setup(CoreBuilder& ir, const aie::encoding::Bundle& bundle);
/// `next` is the address after a loop's last bundle.
void check_loop_end(CoreBuilder& ir, std::uint32_t next);

}  // namespace tilesim::binary
