#pragma once

#include "sim/remarks/remarks.hpp"

namespace tilesim::remarks {

/// Cores whose reports would differ only in their lines share one build, named for the first.
Remarks remark_on_cores(const DesignRequest& request);

}  // namespace tilesim::remarks
