#include "sim/ame/toolchain/build.hpp"

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "sim/ame/toolchain/architecture.hpp"
#include "sim/ame/toolchain/build_cache.hpp"
#include "sim/ame/toolchain/flags.hpp"
#include "sim/ame/toolchain/gaps.hpp"
#include "sim/ame/toolchain/line_flags.hpp"
#include "sim/ame/toolchain/typed/allocate.hpp"
#include "sim/ame/toolchain/typed/constraints.hpp"
#include "sim/ame/toolchain/typed/declarations.hpp"
#include "sim/base/files.hpp"
#include "sim/base/inputs.hpp"
#include "sim/base/process.hpp"
#include "sim/base/scratch_folder.hpp"
#include "sim/base/toolchain.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

namespace fs = std::filesystem;
using namespace riscv_tools;

constexpr std::uint64_t max_file_bytes = 1 << 30;

std::string line_marker(const fs::path& path) { return fmt::format("# 1 {:?}\n", path.string()); }

std::string text_of(const Source& source) {
  return source.text ? *source.text : read_file(source.path, max_file_bytes);
}

class Builder {
 public:
  explicit Builder(const RiscvBuildRequest& request) : request_(request) {}

  RiscvBuild build(compile::Dependencies& dependencies) {
    Arguments inputs;
    std::string script = runtime() + "/program.ld";
    for (const Source& source : request_.sources) {
      const Kind kind = kind_of(source.path);
      const std::string text = text_of(source);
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
    built_.elf = link(inputs, script);
    Arguments not_theirs = system_header_dirs();
    not_theirs.push_back(scratch_.path());
    for (const Arguments& command : commands_) {
      compile::scan_dependencies(command, dependencies, [&](std::string_view path) {
        return llvm::any_of(not_theirs, [&](const auto& dir) { return path.starts_with(dir); });
      });
    }
    return std::move(built_);
  }

  /// Flags that declare the typed intrinsics that the source names.
  Arguments intrinsic_flags(const Source& source, const std::string& text) {
    Arguments arguments = source_flags(request_, source, {"-D__ZTT_GENERATED"});
    append(arguments, overlay_flags());
    arguments.push_back(input_file(source, kind_of(source.path), text));
    std::string expanded = preprocess(source, arguments);
    has_constraints_ = compile::replace_matrix_constraints(expanded);
    return {"-D__ZTT_GENERATED", "-include", new_file(".h", compile::declare_intrinsics(expanded))};
  }

 private:
  std::string preprocess(const Source& source, Arguments arguments) {
    const std::string expanded = new_file(".i");
    append(arguments, {"-w", "-E", "-o", expanded});
    run(toolchain().clang, arguments, source.path.string() + " does not compile");
    return read_file(expanded, max_file_bytes);
  }

  /// A linker script of the user's own decides where the variables go.
  [[nodiscard]] bool spaces_variables() const {
    return std::ranges::none_of(request_.sources, [](const Source& source) {
      return kind_of(source.path) == Kind::linker_script;
    });
  }

  std::string new_file(std::string_view suffix) {
    return scratch_.path() / fmt::format("{}{}", files_++, suffix);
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

  Arguments overlay_flags() {
    if (request_.overlays.empty()) return {};
    llvm::vfs::YAMLVFSWriter map;
    map.setUseExternalNames(false);
    for (const auto& [path, text] : request_.overlays) {
      map.addFileMapping(fs::absolute(path).lexically_normal().string(), new_file(".txt", text));
    }
    std::string yaml;
    llvm::raw_string_ostream stream(yaml);
    map.write(stream);
    return {"-ivfsoverlay", new_file(".yaml", yaml)};
  }

  std::string compile(const Source& source, Kind kind, const std::string& text) {
    try {
      return compile(source, kind, text, {});
    } catch (const CannotBuild& error) {
      // Only a source that needs intrinsics declared pays for finding their names.
      if (!is_c_or_cpp(source.path) || !llvm::StringRef(error.what()).contains("riscv_ztt")) throw;
    }
    return compile(source, kind, text, intrinsic_flags(source, text));
  }

  std::string compile(const Source& source, Kind kind, const std::string& text,
                      const Arguments& intrinsics) {
    std::string object = new_file("-" + source.path.filename().string() + ".o");
    const std::string failure = source.path.string() + " does not compile";
    Arguments arguments = source_flags(request_, source, intrinsics);
    append(arguments, overlay_flags());
    append(arguments, {"-c", input_file(source, kind, text)});
    Arguments command{toolchain().clang};
    append(command, arguments);
    const std::string rule = new_file(".d");
    append(arguments, {"-MMD", "-MF", rule});
    const auto note_headers =
        llvm::make_scope_exit([&] { note_dependencies(rule, include_dirs(request_, source)); });
    if (!intrinsics.empty() && has_constraints_) {
      std::string expanded = preprocess(source, arguments);
      compile::replace_matrix_constraints(expanded);
      arguments = source_flags(request_, source, {});
      append(arguments, {"-x", kind == Kind::c ? "cpp-output" : "c++-cpp-output", "-c",
                         new_file(".i", expanded)});
    }
    // Stops at IR, and goes on from there. As text, since writing bitcode assembles the inline
    // assembly, with no include path.
    const auto stop_at_ir = [&](const Arguments& flags) {
      std::string ir = new_file(".ll");
      append(arguments, flags);
      append(arguments, {"-S", "-emit-llvm", "-o", ir});
      run(toolchain().clang, arguments, failure);
      arguments = target_flags(request_);
      for (const std::string& dir : include_dirs(request_, source)) {
        append(arguments, {"-Xclang", "-I" + dir});
      }
      append(arguments, {"-c", ir});
      return ir;
    };
    if (request_.records_lines && is_c_or_cpp(source.path)) {
      compile::add_line_flags(stop_at_ir({"-Xclang", "-disable-llvm-passes"}), system_header_dirs(),
                              built_.lines);
    }
    if (!intrinsics.empty()) {
      compile::allocate_matrix_registers(stop_at_ir({}));
      arguments.emplace_back("-Wno-pass-failed");  // The allocator asks for unrolling, in hope.
    }
    if (spaces_variables()) arguments.emplace_back("-fdata-sections");
    append(arguments, {"-o", object});
    run(toolchain().clang, arguments, failure);
    if (spaces_variables() && is_c_or_cpp(source.path)) spaced_.add(object);
    commands_.push_back(std::move(command));
    return object;
  }

  std::string link(const Arguments& inputs, const std::string& script) {
    const std::string elf = new_file(".elf");
    replace_file(scratch_.path() / "tilesim_data.ld", spaced_.data);
    replace_file(scratch_.path() / "tilesim_bss.ld", spaced_.bss);
    Arguments arguments{"-L" + scratch_.path().string(), "-o", elf};
    append(arguments, link_flags(request_, script, inputs));
    run(toolchain().linker, arguments, "the program does not link");
    return read_file(elf, max_file_bytes);
  }

  void run(const std::string& tool, Arguments arguments, const std::string& failure) {
    arguments.insert(arguments.begin(), tool);
    const Ended ended = run_program(arguments);
    std::string messages = ended.cause + ended.printed;
    const std::string prefix = scratch_.path().string() + "/";
    for (std::size_t at = 0; (at = messages.find(prefix, at)) != std::string::npos;) {
      messages.erase(at, prefix.size());
    }
    if (ended.status != 0) {
      throw CannotBuild(fmt::format("{} for rv{}-ame\n{}{}", failure, request_.xlen, messages,
                                    compile::note_on_vectors(messages)));
    }
    if (!messages.empty()) built_.warnings += messages + '\n';
  }

  const RiscvBuildRequest& request_;
  ScratchFolder scratch_;
  unsigned files_ = 0;
  std::vector<Arguments> commands_;  ///< For each source that has compiled.
  compile::SpacedVariables spaced_;
  RiscvBuild built_;
  bool has_constraints_ = false;  ///< Of the source that `intrinsic_flags` last read.
};

}  // namespace

bool is_riscv_source(const fs::path& path) { return kind_of(path) != Kind::unknown; }
bool is_c_or_cpp(const fs::path& path) { return kind_of(path) <= Kind::cpp; }

RiscvBuild build_riscv(const RiscvBuildRequest& request) {
  return cached_build(request,
                      [&](compile::Dependencies& seen) { return Builder(request).build(seen); });
}

void read_riscv_sources(const RiscvBuildRequest& request,
                        const std::function<void(clang::ASTContext&)>& reader) {
  RiscvBuildRequest as_saved = request;
  as_saved.overlays.clear();
  for (const Source& source : request.sources) {
    if (!is_c_or_cpp(source.path)) continue;
    const std::string text = text_of(source);
    const auto read = [&](const Arguments& intrinsics) {
      Arguments flags = source_flags(request, source, intrinsics);
      if (!intrinsics.empty()) flags.emplace_back("-ferror-limit=0");  // Constraints would count.
      return compile::read_syntax(toolchain().clang, flags, operand(source.path), text, reader);
    };
    if (!read({}) && !read(Builder(as_saved).intrinsic_flags(source, text))) {
      (void)build_riscv(request);  // For the compiler's own messages.
    }
  }
}

}  // namespace tilesim
