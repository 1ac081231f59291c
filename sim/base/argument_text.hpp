#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "sim/base/scalars.hpp"
#include "sim/compile/signature.hpp"

namespace tilesim {

struct ParsedArgument {
  Argument argument;
  std::optional<std::filesystem::path> output;  ///< Where its words are to be saved.
};

/// Reads one `--arg`, and loads or generates its data. Throws BadRequest.
ParsedArgument parse_argument(std::string_view text, const Parameter& parameter,
                              std::uint32_t calls, std::uint64_t seed);

/// For machine code: the parameter that an `--arg` implies, and its text for parse_argument.
struct UntypedArgument {
  std::string text;
  Parameter parameter;
};
UntypedArgument infer_parameter(std::string_view text);

/// The file that an `--arg` reads, if any. It reads no data, and leaves errors to parse_argument.
std::optional<std::filesystem::path> input_file(std::string_view text);
/// The same, for an `inout` alone.
std::optional<std::filesystem::path> inout_file(std::string_view text);

}  // namespace tilesim
