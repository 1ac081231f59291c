#pragma once

#include "sim/aie/binary/objects.hpp"
#include "sim/remarks/remarks.hpp"

namespace tilesim::remarks {

/// Adds these functions of machine code, and all that they reach, to a build's loops, sizes and
/// libcalls. Its stack grows by the deepest of them.
void add_machine_code(const binary::Objects& objects, const std::vector<std::string>& functions,
                      BuildRemarks& build);

}  // namespace tilesim::remarks
