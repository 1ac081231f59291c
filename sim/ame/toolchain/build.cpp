#include "sim/ame/toolchain/build.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringRef.h>

#include "sim/ame/toolchain/architecture.hpp"
#include "sim/ame/toolchain/build_cache.hpp"
#include "sim/ame/toolchain/build_files.hpp"
#include "sim/ame/toolchain/gaps.hpp"
#include "sim/ame/toolchain/line_flags.hpp"
#include "sim/ame/toolchain/typed/allocate.hpp"
#include "sim/ame/toolchain/typed/constraints.hpp"
#include "sim/ame/toolchain/typed/declarations.hpp"
#include "sim/base/files.hpp"
#include "sim/base/inputs.hpp"
#include "sim/base/process.hpp"
#include "sim/base/toolchain.hpp"
#include "sim/clang/read_signatures.hpp"
#include "sim/errors.hpp"

namespace tilesim {
namespace {

namespace fs = std::filesystem;
using namespace riscv_tools;

constexpr std::uint64_t max_file_bytes = 1 << 30;

std::string text_of(const Source& source) {
  return source.text ? *source.text : read_file(source.path, max_file_bytes);
}

RiscvBuildRequest as_saved(RiscvBuildRequest request) {
  request.overlays.clear();
  return request;
}

class Builder {
 public:
  explicit Builder(const RiscvBuildRequest& request) : request_(request) {}

  RiscvBuild build() {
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
    return std::move(built_);
  }

  /// Returns whether each source could be read. For one that cannot, a build of `for_messages`
  /// throws the compiler's own.
  bool read(const compile::AstReader& reader, const RiscvBuildRequest& for_messages) {
    bool has_read_all = true;
    for (const Source& source : request_.sources) {
      if (!is_c_or_cpp(source.path)) continue;
      const std::string text = text_of(source);
      const auto read_with = [&](const Arguments& intrinsics) {
        Arguments flags = source_flags(request_, source, intrinsics);
        if (!intrinsics.empty()) flags.emplace_back("-ferror-limit=0");  // Constraints would count.
        if (!compile::read_syntax(toolchain().clang, flags, operand(source.path), text, reader))
          return false;
        append(flags, {"-c", files_.input_file(source, text)});
        commands_.push_back(flags);
        return true;
      };
      if (read_with({}) || read_with(intrinsic_flags(source, text))) continue;
      (void)build_riscv(for_messages);
      has_read_all = false;
    }
    return has_read_all;
  }

  /// Records where clang looked for the sources that it has taken.
  void scan(compile::Dependencies& dependencies) const {
    Arguments not_theirs = system_header_dirs();
    not_theirs.push_back(files_.folder());
    for (const Arguments& command : commands_) {
      compile::scan_dependencies(
          toolchain().clang, command, dependencies, [&](std::string_view path) {
            return llvm::any_of(not_theirs, [&](const auto& dir) { return path.starts_with(dir); });
          });
    }
  }

 private:
  /// Flags that declare the typed intrinsics that the source names.
  Arguments intrinsic_flags(const Source& source, const std::string& text) {
    Arguments arguments = source_flags(request_, source, {"-D__ZTT_GENERATED"});
    append(arguments, files_.overlay_flags(request_.overlays));
    arguments.push_back(files_.input_file(source, text));
    std::string expanded = preprocess(source, arguments);
    has_constraints_ = compile::replace_matrix_constraints(expanded);
    return {"-D__ZTT_GENERATED", "-include",
            files_.new_file(".h", compile::declare_intrinsics(expanded))};
  }

  std::string preprocess(const Source& source, Arguments arguments) {
    const std::string expanded = files_.new_file(".i");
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
    std::string object = files_.new_file("-" + source.path.filename().string() + ".o");
    const std::string failure = source.path.string() + " does not compile";
    Arguments arguments = source_flags(request_, source, intrinsics);
    append(arguments, files_.overlay_flags(request_.overlays));
    append(arguments, {"-c", files_.input_file(source, text)});
    Arguments command = arguments;
    const std::string rule = files_.new_file(".d");
    append(arguments, {"-MMD", "-MF", rule});
    const auto note_headers =
        llvm::make_scope_exit([&] { note_dependencies(rule, include_dirs(request_, source)); });
    if (!intrinsics.empty() && has_constraints_) {
      std::string expanded = preprocess(source, arguments);
      compile::replace_matrix_constraints(expanded);
      arguments = source_flags(request_, source, {});
      append(arguments, {"-x", kind == Kind::c ? "cpp-output" : "c++-cpp-output", "-c",
                         files_.new_file(".i", expanded)});
    }
    // Stops at IR, and goes on from there. As text, since writing bitcode assembles the inline
    // assembly, with no include path.
    const auto stop_at_ir = [&](const Arguments& flags) {
      std::string ir = files_.new_file(".ll");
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
    const std::string elf = files_.new_file(".elf");
    replace_file(files_.folder() / "tilesim_data.ld", spaced_.data);
    replace_file(files_.folder() / "tilesim_bss.ld", spaced_.bss);
    Arguments arguments{"-L" + files_.folder().string(), "-o", elf};
    append(arguments, link_flags(request_, script, inputs));
    run(toolchain().linker, arguments, "the program does not link");
    return read_file(elf, max_file_bytes);
  }

  void run(const std::string& tool, Arguments arguments, const std::string& failure) {
    arguments.insert(arguments.begin(), tool);
    const Ended ended = run_program(arguments);
    std::string messages = ended.cause + ended.printed;
    const std::string prefix = files_.folder().string() + "/";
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
  BuildFiles files_;
  std::vector<Arguments> commands_;  ///< clang's, for each source that it has taken.
  compile::SpacedVariables spaced_;
  RiscvBuild built_;
  bool has_constraints_ = false;  ///< Of the source that `intrinsic_flags` last read.
};

}  // namespace

bool is_riscv_source(const fs::path& path) { return kind_of(path) != Kind::unknown; }
bool is_c_or_cpp(const fs::path& path) { return kind_of(path) <= Kind::cpp; }

RiscvBuild build_riscv(const RiscvBuildRequest& request) {
  return cached_build(request, [&](compile::Dependencies& seen) {
    Builder builder(request);
    RiscvBuild built = builder.build();
    builder.scan(seen);
    return built;
  });
}

void read_riscv_sources(const RiscvBuildRequest& request, const compile::AstReader& reader) {
  (void)Builder(as_saved(request)).read(reader, request);
}

std::vector<Signature> riscv_signatures(const RiscvBuildRequest& request) {
  const RiscvBuildRequest saved = as_saved(request);
  return cached_signatures(saved, [&](compile::Dependencies& seen) {
    std::vector<Signature> defined;
    const auto add = [&](clang::ASTContext& ast) {
      std::ranges::move(compile::read_signatures(ast), std::back_inserter(defined));
    };
    Builder builder(saved);
    if (!builder.read(add, request)) seen.insert(compile::always_stale);
    builder.scan(seen);
    return defined;
  });
}

}  // namespace tilesim
