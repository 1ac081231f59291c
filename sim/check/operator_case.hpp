#pragma once

#include "sim/check/mutate.hpp"

// The three commands on a case that holds an operator to its API, and so needs no reference.
namespace tilesim::check {

inline bool is_operator_case(const Case& one) { return one.riscv && one.riscv->op; }

CaseResult check_operator(const Case& one, const Sampling& sampling, Workshop& workshop);
DiffResult diff_operator(const Case& base, const Case& current, const Sampling& sampling,
                         Workshop& workshop);
/// `mutant` is the case, built from changed sources.
MutantResult try_operator_mutant(const Case& one, const Subject& mutant, const Sampling& sampling);

}  // namespace tilesim::check
