#pragma once

#include <string>

#include "sim/remarks/remarks.hpp"

namespace tilesim::remarks {

/// Our own report, which holds everything.
std::string to_json(const Remarks& found);

/// The two files of mlir-aie's aie.utils.compile.remarks.
std::string rows_json(const Remarks& found);
std::string meta_json(const Remarks& found);

/// The second of those, when nothing could be built.
std::string failure_meta_json(const BuildRequest& request, const std::string& message);

}  // namespace tilesim::remarks
