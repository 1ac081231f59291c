#include "sim/apps/cli/outputs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <iostream>
#include <utility>

#include "sim/base/files.hpp"
#include "sim/base/inputs.hpp"
#include "sim/base/settings.hpp"
#include "sim/data/array.hpp"

namespace tilesim::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_contract_bytes = 1 << 20;

bool holds_contract(const fs::path& path) {
  if (fs::file_size(path) > largest_contract_bytes) return false;
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  try {
    return std::ranges::count(parse_settings(text.str(), path).table(), "source", &Setting::key) !=
           0;
  } catch (const BadRequest&) {
    return false;
  }
}

// In `--json *.toml` the first file is taken for the report's name, and so is never read.
void check_not_written_by_hand(const fs::path& path, bool may_be_toml) {
  if (std::error_code missing; !fs::is_regular_file(path, missing) || fs::is_empty(path)) return;
  const auto keep = [&](const std::string& what) {
    refuse_to_write(path, "it is " + what + "; give the output a name of its own");
  };
  if (holds_contract(path)) keep("a contract");
  for (const fs::path& name : {path, fs::canonical(path)}) {
    const auto is_named = [&](const char* one) {
      return same_name(name.extension().native(), one);
    };
    if (is_named(".toml") && !may_be_toml) keep("a contract or a machine's configuration");
    if (is_named(".mlir")) keep("a design");
    for (const char* source : {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", ".inc",
                               ".inl", ".s", ".asm", ".ld", ".lds", ".py"}) {
      if (is_named(source)) keep("a source");
    }
  }
}

void check_not_input(const fs::path& path) {
  if (std::error_code missing; !fs::is_regular_file(path, missing)) return;
  for (const std::string& input : inputs_so_far()) {
    if (!is_same_file(path, input)) continue;
    refuse_to_write(
        path, input == path ? "the command reads it" : "the command reads it, as '" + input + "'");
  }
}

}  // namespace

Outputs::Outputs(const std::vector<std::optional<std::string>>& names) {
  for (const std::optional<std::string>& name : names) {
    if (name == "-") {
      claim_standard_output();
    } else if (name) {
      add(*name);
    }
  }
}

void Outputs::add(const fs::path& file) { claim({file}); }

void Outputs::add_array(const fs::path& file, const std::optional<fs::path>& starts_as) {
  check_array_name(file);
  claim({.path = file, .may_be_input = starts_as && is_same_file(file, *starts_as)});
}

void Outputs::add_machine(const std::optional<std::string>& name) {
  if (name == "-") claim_standard_output();
  if (name && name != "-") claim({.path = *name, .may_be_toml = true});
}

void Outputs::claim(const File& file) {
  check_writable(file.path);
  if (is_stream(file.path)) return;
  for (const File& earlier : files_) {
    if (is_same_file(earlier.path, file.path))
      refuse_to_write(file.path, "two outputs have that name");
  }
  check_not_written_by_hand(file.path, file.may_be_toml);
  if (!file.may_be_input) check_not_input(file.path);
  files_.push_back(file);
}

void Outputs::claim_standard_output() {
  if (std::exchange(takes_standard_output_, true)) {
    throw BadRequest("only one report can go to standard output");
  }
}

void Outputs::check() const {
  for (const File& file : files_) {
    if (!file.may_be_input) check_not_input(file.path);
  }
}

std::ostream& Outputs::text() const { return takes_standard_output_ ? std::cerr : std::cout; }

void write_output(const std::optional<std::string>& name, const std::string& contents) {
  if (name == "-") {
    std::cout << contents;
  } else if (name) {
    check_not_input(*name);
    replace_file(*name, contents);
  }
}

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // It takes the lowest free number, and a write to it still fails.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void check_standard_streams() {
  if (!std::cout.flush() || std::ferror(stdout) != 0) {
    throw BadRequest("cannot write to standard output: it is full or closed");
  }
  if (!std::cerr) throw BadRequest("cannot write to standard error");
}

}  // namespace tilesim::cli
