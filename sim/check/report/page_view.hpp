#pragma once

#include "sim/check/judge/diff.hpp"
#include "sim/report/json.hpp"

// What the HTML page shows of a case, and its JSON lacks: the `maps` of wrong words in the first
// trial that has any, and for AIE that trial's `kernel` view, for which it is run again.
namespace tilesim::check {

report::Json page_view(const Case& one, const CaseResult& result, BuildCache& builds);
report::Json page_view(const Case& one, const DiffResult& result, BuildCache& builds);

}  // namespace tilesim::check
