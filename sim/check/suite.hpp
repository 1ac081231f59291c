#pragma once

#include <iosfwd>

#include "sim/check/judge/test_bench.hpp"
#include "sim/report/json.hpp"

// The three commands on contracts, over many cases. Each throws BadRequest or CannotBuild.
namespace tilesim::check {

struct SuiteOptions {
  Sampling sampling = {};
  unsigned jobs = 1;             ///< More than one forks, so the caller must have no other threads.
  std::ostream* text = nullptr;  ///< Gets each case as it ends, and then a summary.
  bool writes_page = false;
};

struct SuiteReport {
  bool ok = true;
  bool all_built = true;  ///< False if some case's sources did not compile.
  std::string json = {};
  std::string junit = {};             ///< From `check`.
  std::string performance_rows = {};  ///< From `diff`.
  report::Json page_data = {};        ///< From either, with `writes_page`: what the page draws.
};

SuiteReport check(const std::vector<Case>& cases, const SuiteOptions& options);
SuiteReport diff(const std::vector<Case>& cases, const std::filesystem::path& baseline,
                 const SuiteOptions& options);
/// The cases must pass first. If they do not, the report is that of `check`, with no mutants.
SuiteReport mutate(const std::vector<Case>& cases, const SuiteOptions& options);

}  // namespace tilesim::check
