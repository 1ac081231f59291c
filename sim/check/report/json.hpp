#pragma once

#include "sim/check/mutate/mutate.hpp"
#include "sim/report/json.hpp"

namespace tilesim::check {

report::Json to_json(const ErrorStats& stats, ElementType type);
report::Json to_json(const Verdict& verdict);
report::Json to_json(const Case& one, const CaseResult& result);
report::Json to_json(const Case& one, const DiffResult& result);
report::Json to_json(const Mutation& mutation, const MutantResult& result);
/// For a case whose sources do not compile.
report::Json unbuilt_json(const Case& one, const std::string& message);

report::Json unreached_json(const Coverage& coverage);

/// mlir-aie's rows for the current arm, from the JSON of a diff's cases.
report::Json performance_rows(const report::Json& cases);

}  // namespace tilesim::check
