#include "sim/compile/riscv_build.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Program.h>

#include <cstdlib>

#include "sim/data/files.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::uint64_t max_file_bytes = 1 << 30;

enum class Kind { c, cpp, assembly, plain_assembly, object, linker_script, unknown };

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

/// Spelt so that no tool takes it for an option or a response file.
std::string operand(const fs::path& path) {
  return path.string().starts_with('-') || path.string().starts_with('@') ? "." / path : path;
}

std::string line_marker(const fs::path& path) { return fmt::format("# 1 {:?}\n", path.string()); }

class Builder {
 public:
  explicit Builder(const RiscvBuildRequest& request) : request_(request) {
    std::string name = fs::temp_directory_path() / "tilesim-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw BadRequest("cannot make the folder " + name);
    scratch_ = name;
  }
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() {
    std::error_code ignored;
    fs::remove_all(scratch_, ignored);
  }

  RiscvBuild build() {
    Arguments inputs;
    std::string script = RISCV_RUNTIME "/program.ld";
    for (const Source& source : request_.sources) {
      const Kind kind = kind_of(source.path);
      const std::string text = source.text ? *source.text : read_file(source.path, max_file_bytes);
      switch (kind) {
        case Kind::unknown:
          throw BadRequest(source.path.string() +
                           " is not a source for RISC-V: expected .c, .cc, .cpp, .S, .s, .o, .a "
                           "or .ld");
        case Kind::linker_script: script = operand(source.path); break;
        case Kind::object: inputs.push_back(operand(source.path)); break;
        default: inputs.push_back(compile(source, kind, text));
      }
    }
    return {link(inputs, script), warnings_};
  }

 private:
  [[nodiscard]] std::string arch() const { return fmt::format("rv{}imafdc", request_.xlen); }
  [[nodiscard]] std::string abi() const { return request_.xlen == 32 ? "ilp32d" : "lp64d"; }

  std::string new_file(std::string_view suffix) {
    return scratch_ / fmt::format("{}{}", files_++, suffix);
  }

  std::string new_file(std::string_view suffix, std::string_view contents) {
    std::string path = new_file(suffix);
    replace_file(path, contents);
    return path;
  }

  /// The file that clang is given.
  std::string input_file(const Source& source, Kind kind, llvm::StringRef text) {
    if (!source.text && kind != Kind::plain_assembly) return operand(source.path);
    text.consume_front("\xef\xbb\xbf");
    std::string copy = new_file(".txt", line_marker(source.path) + text.str());
    // Our mnemonics arrive through the preprocessor, which must not see a .s file's comments.
    return kind == Kind::plain_assembly ? new_file(".S", fmt::format(".include {:?}\n", copy))
                                        : copy;
  }

  std::string compile(const Source& source, Kind kind, const std::string& text) {
    std::string object = new_file("-" + source.path.filename().string() + ".o");
    Arguments arguments{RISCV_CLANG, fmt::format("--target=riscv{}-unknown-elf", request_.xlen),
                        "-march=" + arch(), "-mabi=" + abi(), "-mcmodel=medany", "-O2",
                        "-gline-tables-only", "-fdebug-compilation-dir=.", "-ffunction-sections",
                        "-ferror-limit=10", "-nostdlibinc", "-Qunused-arguments",
                        // a * b + c is two roundings unless the source asks for fma.
                        "-ffp-contract=off", "-include", "ztt_mnemonics.h"};
    const fs::path folder = source.path.parent_path();
    for (const fs::path& dir : request_.include_dirs) append(arguments, {"-I", operand(dir)});
    append(arguments, {"-I", folder.empty() ? "." : operand(folder), "-I", RISCV_ZTT_INCLUDE, "-I",
                       RISCV_AME_OPS_INCLUDE, "-idirafter", RISCV_PICOLIBC "/include"});
    for (const auto* defines : {&request_.defines, &source.defines}) {
      for (const std::string& define : *defines) arguments.push_back("-D" + define);
    }
    switch (kind) {
      case Kind::c: append(arguments, {"-x", "c", "-std=gnu17"}); break;
      case Kind::cpp:
        append(arguments, {"-x", "c++", "-std=gnu++20", "-fno-exceptions", "-fno-rtti",
                           "-fno-threadsafe-statics"});
        for (const char* dir : {RISCV_RUNTIME "/include", RISCV_LIBCXX_INCLUDE,
                                RISCV_LIBCXX_INCLUDE "/i686-linux-gnu"}) {
          append(arguments, {"-isystem", dir});
        }
        break;
      default: append(arguments, {"-x", "assembler-with-cpp"});
    }
    append(arguments, {"-c", input_file(source, kind, text), "-o", object});
    run(arguments, source.path.string() + " does not compile");
    return object;
  }

  std::string link(const Arguments& inputs, const std::string& script) {
    const std::string elf = new_file(".elf");
    const std::string multilib = "/" + arch() + "/" + abi();
    Arguments arguments{RISCV_LINKER, "--gc-sections", "--nmagic", "--threads=1",
                        "--error-limit=10", fmt::format("--defsym=__ram={}", request_.ram_base),
                        fmt::format("--defsym=__ram_size={}", request_.ram_bytes), "-T", script,
                        "-o", elf, fmt::format("-L{}/rv{}", RISCV_ARCHIVES, request_.xlen),
                        "-L" RISCV_PICOLIBC "/lib/release" + multilib,
                        // RV64 is GCC's default, and so has no folder of its own.
                        "-L" RISCV_LIBGCC + (request_.xlen == 32 ? multilib : "")};
    for (const std::string& symbol : request_.keep) arguments.push_back("--undefined=" + symbol);
    append(arguments, inputs);
    if (request_.link_ame_ops) arguments.emplace_back("-lame_ops");
    append(arguments, {"-lruntime", "-lc", "-lsemihost", "-lgcc"});
    run(arguments, "the program does not link");
    return read_file(elf, max_file_bytes);
  }

  void run(const Arguments& arguments, const std::string& failure) {
    const std::string log = new_file(".log", "");
    const std::vector<llvm::StringRef> argv(arguments.begin(), arguments.end());
    std::string messages;
    const int status = llvm::sys::ExecuteAndWait(argv[0], argv, std::nullopt,
                                                 {llvm::StringRef(), log, log}, 0, 0, &messages);
    messages += read_file(log, max_file_bytes);
    const std::string prefix = scratch_.string() + "/";
    for (std::size_t at = 0; (at = messages.find(prefix, at)) != std::string::npos;) {
      messages.erase(at, prefix.size());
    }
    if (status != 0) {
      throw CannotBuild(fmt::format("{} for rv{}-ame\n{}", failure, request_.xlen,
                                    llvm::StringRef(messages).rtrim().str()));
    }
    warnings_ += messages;
  }

  const RiscvBuildRequest& request_;
  fs::path scratch_;
  unsigned files_ = 0;
  std::string warnings_;
};

}  // namespace

bool is_riscv_source(const fs::path& path) { return kind_of(path) != Kind::unknown; }

RiscvBuild build_riscv(const RiscvBuildRequest& request) { return Builder(request).build(); }

}  // namespace tilesim
