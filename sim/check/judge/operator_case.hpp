#pragma once

#include "sim/check/judge/diff.hpp"

// The three commands on a case that holds an operator to its API, and so needs no reference.
namespace tilesim::check {

inline bool is_operator_case(const Case& one) { return one.riscv && one.riscv->op; }

CaseResult check_operator(const Case& one, const Sampling& sampling, BuildCache& builds);
DiffResult diff_operator(const Case& base, const Case& current, const Sampling& sampling,
                         BuildCache& builds);
/// The name of a rule of the API that `subject` breaks, if there is one.
std::optional<std::string_view> first_broken_rule(const Case& one, const Subject& subject,
                                                  const Sampling& sampling);

}  // namespace tilesim::check
