#pragma once

#include "sim/check/mutate/mutate.hpp"

// Each result is a line, and then whatever explains a failure. Warnings are left to the caller.
namespace tilesim::check {

std::string to_text(const Case& one, const CaseResult& result);
std::string to_text(const Case& one, const DiffResult& result);
std::string to_text(const Mutation& mutation, const MutantResult& result);
std::string unbuilt_text(const Case& one, const std::string& message);

std::string unreached_text(const Coverage& coverage);
/// Each survivor with its reason, and the totals.
std::string summary(std::span<const Mutation> mutations, std::span<const MutantResult> results);

/// The shell command that runs just this trial again.
std::string command_for(const Case& one, const Trial& trial);

}  // namespace tilesim::check
