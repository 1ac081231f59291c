#include "sim/ame/toolchain/flags.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringSwitch.h>

#include <algorithm>

#include "isa/ame/csr.hpp"
#include "sim/ame/toolchain/architecture.hpp"
#include "sim/base/resources.hpp"
#include "sim/base/toolchain.hpp"
#include "sim/errors.hpp"

namespace tilesim::riscv_tools {

namespace fs = std::filesystem;

namespace {

/// ame_ops takes the numbers of the CSRs that it writes from these symbols.
Arguments ame_ops_flags(const RiscvBuildRequest& request) {
  Arguments flags{"-lame_ops"};
  if (std::ranges::count(request.defines, "ZTT_SPEC_CSR_MAP") == 0) return flags;
  for (const ame::Csr csr : {ame::Csr::amestype, ame::Csr::amefflags}) {
    flags.push_back(fmt::format("--defsym=ame_ops_{}={}", ame::row_of(csr).name,
                                ame::specified_csrs[static_cast<std::size_t>(csr)]));
  }
  return flags;
}

}  // namespace

std::string ztt_headers() { return resource("isa/ame/include"); }
std::string operator_headers() { return resource("ame_ops/include"); }
std::string runtime() { return resource("sim/ame/toolchain/runtime"); }

Arguments system_header_dirs() {
  return {ztt_headers(),        operator_headers(),       runtime(),
          toolchain().picolibc, toolchain().guest_libcxx, toolchain().clang_headers};
}

Kind kind_of(const fs::path& path) {
  const std::string suffix = path.extension();
  return llvm::StringSwitch<Kind>(suffix)
      .Case(".c", Kind::c)
      .Case(".C", Kind::cpp)
      .CasesLower(".cc", ".cpp", ".cxx", Kind::cpp)
      .Case(".S", Kind::assembly)
      .CasesLower(".s", ".asm", Kind::plain_assembly)
      .CasesLower(".o", ".a", Kind::object)
      .CasesLower(".ld", ".lds", Kind::linker_script)
      .Default(Kind::unknown);
}

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

std::string operand(const fs::path& path) {
  return path.string().starts_with('-') || path.string().starts_with('@') ? "." / path : path;
}

Arguments target_flags(const RiscvBuildRequest& request) {
  const compile::RiscvArchitecture chosen(request);
  return {fmt::format("--target=riscv{}-unknown-elf", request.xlen), "-march=" + chosen.march,
          "-mabi=" + chosen.abi, "-mcmodel=medany", "-O" + chosen.opt_level, "-g",
          "-fdebug-compilation-dir=.", "-ffunction-sections", "-Qunused-arguments",
          // a * b + c is two roundings unless the source asks for fma.
          "-ffp-contract=off"};
}

Arguments include_dirs(const RiscvBuildRequest& request, const Source& source) {
  Arguments dirs;
  std::ranges::transform(request.include_dirs, std::back_inserter(dirs), operand);
  const fs::path folder = source.path.parent_path();
  append(dirs, {folder.empty() ? "." : operand(folder), ztt_headers()});
  return dirs;
}

Arguments library_dirs(const RiscvBuildRequest& request) {
  const compile::RiscvArchitecture chosen(request);
  return {resource("riscv") + "/" + chosen.variant,
          toolchain().picolibc + "/lib/release/" + chosen.multilib,
          toolchain().libgcc + "/" + chosen.multilib};
}

Arguments source_flags(const RiscvBuildRequest& request, const Source& source,
                       const Arguments& intrinsics) {
  const std::string& libcxx = toolchain().guest_libcxx;
  Arguments flags = target_flags(request);
  append(flags, {"-ferror-limit=10", "-nostdlibinc", "-include", "ztt_mnemonics.h"});
  append(flags, {"-D__ZTT_HOSTED", "-include", "ztt/capabilities.h"});
  append(flags, intrinsics);
  // Sources are also parsed in this process, which `#pragma clang __debug crash` would end.
  append(flags, {"-Xclang", "-disable-pragma-debug-crash"});
  for (const std::string& dir : include_dirs(request, source)) append(flags, {"-I", dir});
  append(flags, {"-isystem", ztt_headers(), "-isystem", operator_headers(), "-idirafter",
                 toolchain().picolibc + "/include"});
  for (const auto* defines : {&request.defines, &source.defines}) {
    for (const std::string& define : *defines) flags.push_back("-D" + define);
  }
  for (const fs::path& header : request.forced_includes) append(flags, {"-include", header});
  if (!source.prefix.empty()) throw BadRequest(",prefix= is for AIE sources, not for RISC-V");
  switch (kind_of(source.path)) {
    case Kind::c: append(flags, {"-x", "c", "-std=gnu17"}); break;
    case Kind::cpp:
      append(flags, {"-x", "c++", "-std=gnu++20", "-fno-exceptions", "-fno-rtti",
                     "-fno-threadsafe-statics"});
      append(flags, {"-isystem", runtime() + "/include", "-isystem", libcxx, "-isystem",
                     libcxx + "/i686-linux-gnu"});
      break;
    default: append(flags, {"-x", "assembler-with-cpp"});
  }
  return flags;
}

Arguments link_flags(const RiscvBuildRequest& request, const std::string& script,
                     const Arguments& inputs) {
  Arguments arguments{"--gc-sections",
                      "--nmagic",
                      "--threads=1",
                      "--error-limit=10",
                      fmt::format("--defsym=__ram={}", request.ram_base),
                      fmt::format("--defsym=__ram_size={}", request.ram_bytes),
                      "-T",
                      script};
  for (const std::string& dir : library_dirs(request)) arguments.push_back("-L" + dir);
  for (const std::string& symbol : request.keep) arguments.push_back("--undefined=" + symbol);
  if (request.stack_bytes) {
    if (*request.stack_bytes >= request.ram_bytes) {
      throw BadRequest(
          fmt::format("the stack must be smaller than RAM, {} bytes", request.ram_bytes));
    }
    // The script asks whether this is defined, so it must come first.
    arguments.insert(arguments.begin(),
                     fmt::format("--defsym=__stack_size={}", *request.stack_bytes));
  }
  if (request.is_library) append(arguments, {"--defsym=main=__tilesim_idle"});
  append(arguments, inputs);
  if (request.link_ame_ops) append(arguments, ame_ops_flags(request));
  arguments.emplace_back("--wrap=vfprintf");  // See print_floats.c.
  // Ours come first, so that picolibc's own calls reach them too.
  append(arguments,
         {"-lruntime", "-lmath32", "-lmath64", "-lmath128", "-lc", "-lsemihost", "-lgcc"});
  return arguments;
}

}  // namespace tilesim::riscv_tools
