#pragma once

#include "sim/remarks/remarks.hpp"

namespace tilesim::remarks {

/// A build for each distinct program of a binary, whose bytes are the request's `text`.
Remarks remark_on_shipped(const DesignRequest& request);

}  // namespace tilesim::remarks
