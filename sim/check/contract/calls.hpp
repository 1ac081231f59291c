#pragma once

#include "sim/check/contract/contract.hpp"

namespace tilesim::check {

/// Every function that a case calls. The entry is the first, and a Subject's entries are these.
std::vector<CallSpec> calls_of(const Case& one);

/// Throws BadRequest, with the line of the call that asks for it.
const ArgumentSpec& argument_named(const std::string& name, const Case& one, const CallSpec& call);

/// The same entries, where those of machine code have the parameters that their arguments imply.
std::vector<Signature> with_parameters(const Case& one, std::span<const Signature> entries);

/// One of those, held against its signature.
struct Call {
  std::size_t entry;
  Step::Phase phase;
  std::vector<std::size_t> arguments;  ///< For each parameter, an index among the case's.
  bool prepares;
};

/// In the order in which they run. Throws BadRequest, with the line of the call.
std::vector<Call> bind_calls(const Case& one, std::span<const Signature> entries);

}  // namespace tilesim::check
