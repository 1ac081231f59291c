// Refusing a binary file.
#pragma once

#include <fmt/format.h>
#include <llvm/Support/Error.h>

#include <string_view>

#include "sim/errors.hpp"

namespace tilesim::binary {

[[noreturn]] inline void reject(std::string_view file, std::string_view why) {
  throw BadRequest(fmt::format("'{}' {}", file, why));
}

[[noreturn]] inline void reject_damaged(std::string_view file, std::string_view how) {
  reject(file, fmt::format("is cut short or damaged: {}", how));
}

/// A part that LLVM has read from the file.
template <class Part>
Part whole(std::string_view file, llvm::Expected<Part> part) {
  if (!part) reject_damaged(file, toString(part.takeError()));
  return std::move(*part);
}

}  // namespace tilesim::binary
