#include "sim/ame/toolchain/build_files.hpp"

#include <fmt/format.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "sim/base/files.hpp"

namespace tilesim::riscv_tools {
namespace {

namespace fs = std::filesystem;

std::string line_marker(const fs::path& path) { return fmt::format("# 1 {:?}\n", path.string()); }

}  // namespace

std::string BuildFiles::new_file(std::string_view suffix) {
  return scratch_.path() / fmt::format("{}{}", count_++, suffix);
}

std::string BuildFiles::new_file(std::string_view suffix, std::string_view contents) {
  std::string path = new_file(suffix);
  replace_file(path, contents);
  return path;
}

std::string BuildFiles::input_file(const Source& source, llvm::StringRef text) {
  const Kind kind = kind_of(source.path);
  if (!source.text && kind != Kind::plain_assembly) return operand(source.path);
  text.consume_front("\xef\xbb\xbf");
  std::string copy = new_file(".txt", line_marker(source.path) + text.str());
  // Our mnemonics arrive through the preprocessor, which must not see a .s file's comments.
  return kind == Kind::plain_assembly ? new_file(".S", fmt::format(".include {:?}\n", copy)) : copy;
}

Arguments BuildFiles::overlay_flags(const std::map<fs::path, std::string>& overlays) {
  if (overlays.empty()) return {};
  llvm::vfs::YAMLVFSWriter map;
  map.setUseExternalNames(false);
  for (const auto& [path, text] : overlays) {
    map.addFileMapping(fs::absolute(path).lexically_normal().string(), new_file(".txt", text));
  }
  std::string yaml;
  llvm::raw_string_ostream stream(yaml);
  map.write(stream);
  return {"-ivfsoverlay", new_file(".yaml", yaml)};
}

}  // namespace tilesim::riscv_tools
