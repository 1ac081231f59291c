#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Which files the command reads, so that it writes over none of them.
namespace tilesim {

/// Until this is called, nothing is kept.
void record_inputs();

/// read_file() calls this. So must whatever has a file read in another way.
void note_input(const std::filesystem::path& path);

/// Notes the files in a Makefile rule that clang's -MD wrote, and any that the assembler may have
/// read on their behalf from the working folder or from `include_dirs`.
void note_dependencies(const std::filesystem::path& rule,
                       std::span<const std::string> include_dirs);

/// Whether `text` has .incbin or .include, whose files no compiler lists.
bool has_assembler_include(std::string_view text);

std::vector<std::string> inputs_so_far();

}  // namespace tilesim
