#include "sim/base/inputs.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <atomic>
#include <mutex>
#include <set>

namespace tilesim {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> is_recording;
std::mutex in_use;
std::set<std::string> inputs;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

std::string text_of(const fs::path& path) {
  const auto file = llvm::MemoryBuffer::getFile(path.native());
  return file ? (*file)->getBuffer().str() : "";
}

// Make's escapes are a backslash before a space, a '#' or a line end, and "$$".
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> names(1);
  for (std::size_t at = rule.find(": ") + 1; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      names.back() += rule[++at];
    } else if (pair != "\\\n" && !llvm::isSpace(rule[at])) {
      names.back() += rule[at];
    } else if (!names.back().empty()) {
      names.emplace_back();
    }
  }
  return names;
}

// A macro may put the directive together, so any text between quotes counts if it names a file.
void note_quoted_files(llvm::StringRef text, std::span<const std::string> dirs,
                       std::set<fs::path>& seen) {
  const auto look_at = [&](const fs::path& path) {
    if (!is_file(path) || !seen.insert(fs::canonical(path)).second) return;
    note_input(path);
    if (const std::string inner = text_of(path); has_assembler_include(inner)) {
      note_quoted_files(inner, dirs, seen);
    }
  };
  for (const llvm::StringRef piece : llvm::split(text, '"')) {
    if (piece.contains('\n')) continue;
    const std::string name = piece.rtrim('\\').str();
    look_at(name);
    for (const std::string& dir : dirs) look_at(fs::path(dir) / name);
  }
}

}  // namespace

void record_inputs() { is_recording = true; }

void note_input(const fs::path& path) {
  if (!is_recording || !is_file(path)) return;
  const std::scoped_lock lock(in_use);
  inputs.insert(path);
}

void note_dependencies(const fs::path& rule, std::span<const std::string> include_dirs) {
  if (!is_recording) return;
  std::string texts;
  for (const std::string& name : prerequisites(text_of(rule))) {
    note_input(name);
    if (is_file(name)) texts += text_of(name) + '\n';
  }
  std::set<fs::path> seen;
  if (has_assembler_include(texts)) note_quoted_files(texts, include_dirs, seen);
}

bool has_assembler_include(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('.', at)) != std::string_view::npos; ++at) {
    llvm::StringRef rest = text.substr(at);
    if (rest.consume_front_insensitive(".incbin") || rest.consume_front_insensitive(".include")) {
      if (rest.find_first_of(" \t\\\"") == 0) return true;
    }
  }
  return false;
}

std::vector<std::string> inputs_so_far() {
  const std::scoped_lock lock(in_use);
  return {inputs.begin(), inputs.end()};
}

}  // namespace tilesim
