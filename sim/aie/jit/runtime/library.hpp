#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace tilesim::jit {

class Machine;
struct Site;

/// A function of the C library that we supply. Arguments and result are bits widened with zeros.
struct LibraryFunction {
  using Arguments = std::span<const std::uint64_t>;

  std::string_view name;
  std::uint64_t (*call)(Machine&, const Site&, Arguments);
  unsigned least_arguments;
  bool prints = false;  ///< Nobody times a kernel that prints, so no libcall is raised.
};

/// Null when we have no such function.
const LibraryFunction* find_library_function(std::string_view name);

}  // namespace tilesim::jit
