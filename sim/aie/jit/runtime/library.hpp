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
  /// A letter for its result, and one for each fixed argument: `p` is a pointer, `w` a word and `d`
  /// two words.
  std::string_view signature;
  bool prints = false;  ///< Nobody times a kernel that prints, so no libcall is raised.
};

/// Whether it is `abort`, or another function that only reports a failure.
bool is_failure(std::string_view demangled_name);

/// Null when we have no such function.
const LibraryFunction* find_library_function(std::string_view name);

}  // namespace tilesim::jit
