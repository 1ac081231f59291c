#include "sim/ame/toolchain/build_cache.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "sim/ame/toolchain/flags.hpp"
#include "sim/base/cache.hpp"
#include "sim/base/files.hpp"
#include "sim/base/inputs.hpp"
#include "sim/base/packed.hpp"
#include "sim/base/resources.hpp"
#include "sim/base/toolchain.hpp"

namespace cereal {

FIELDS(tilesim::RiscvBuildRequest, sources, xlen, defines, dirs, base, bytes, keep, links_ame_ops,
       is_library, overlays, records_lines, includes, march, level, stack)
FIELDS(tilesim::RiscvBuild, elf, warnings, lines)

}  // namespace cereal

namespace tilesim::riscv_tools {
namespace {

namespace fs = std::filesystem;

/// A text that changes whenever the tools, their headers or their libraries do.
std::string toolchain_stamp(const RiscvBuildRequest& request) {
  const Toolchain& tools = toolchain();
  std::string stamp = own_stamp();
  // Debian's files change only when a package does, and that touches their folder.
  for (const std::string& path : {tools.clang, tools.linker, tools.clang_headers,
                                  tools.guest_libcxx, tools.picolibc + "/include"})
    stamp += file_stamp(path);
  Arguments folders = library_dirs(request);
  append(folders, {ztt_headers(), ztt_headers() + "/ztt", operator_headers(), runtime(),
                   runtime() + "/include/bits"});
  for (const std::string& folder : folders) {
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(folder, missing)) stamp += file_stamp(file);
  }
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    stamp += llvm::sys::Process::GetEnv(name).value_or("") + '\n';
  return stamp;
}

/// Whether the assembler or the linker may read further files on its behalf.
bool names_other_files(Kind kind, llvm::StringRef text) {
  if (kind == Kind::object) return !text.starts_with("\177ELF") && !text.starts_with("!<arch>");
  if (kind != Kind::linker_script) return has_assembler_include(text);
  return text.contains("INCLUDE") || text.contains("INPUT") || text.contains("GROUP") ||
         text.contains("STARTUP");
}

/// Files are hashed after the tools have read them, so they must not have changed since the start.
bool is_settled(const std::string& path, fs::file_time_type start) {
  std::error_code error;
  if (!fs::exists(path, error) || fs::is_directory(path, error)) return true;
  if (!fs::is_regular_file(path, error) || fs::last_write_time(path, error) >= start) return false;
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file && !names_other_files(kind_of(path), (*file)->getBuffer());
}

// An entry holds what the compiler saw of the disk, and then the result.
template <class Result>
Result recall(const std::string& what, const RiscvBuildRequest& request,
              const Make<Result>& make_result) {
  const std::string asked = packed(request);
  compile::Dependencies dependencies;
  const auto make = [&] {
    const auto start = fs::file_time_type::clock::now();
    dependencies.clear();
    const Result result = make_result(dependencies);
    const auto disk = compile::watched_disk(dependencies, [](auto) { return false; });
    for (const Source& source : request.sources) (void)disk->status(source.path.native());
    const auto holds = [&](const auto& seen) { return is_settled(seen.first, start); };
    if (has_assembler_include(asked) || !std::ranges::all_of(dependencies, holds))
      dependencies.insert(compile::always_stale);
    return packed(dependencies, result);
  };
  const auto is_fresh = [&](const std::string& entry) {
    unpack(entry, dependencies);
    return compile::are_up_to_date(dependencies);
  };
  std::error_code no_folder;
  const std::string key =
      packed(what, asked, fs::current_path(no_folder), toolchain_stamp(request));
  Result result;
  unpack(cached(key, make, is_fresh), dependencies, result);
  return result;
}

}  // namespace

RiscvBuild cached_build(const RiscvBuildRequest& request, const Make<RiscvBuild>& make) {
  return recall("program", request, make);
}

std::vector<Signature> cached_signatures(const RiscvBuildRequest& request,
                                         const Make<std::vector<Signature>>& make) {
  return recall("signatures", request, make);
}

}  // namespace tilesim::riscv_tools
