#include "sim/aie/compile/front_end/guest_compiler.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "sim/aie/compile/front_end/clang_target.hpp"
#include "sim/aie/guest_headers.hpp"
#include "sim/aie/traps.hpp"

#if __has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#endif

namespace tilesim::compile {
namespace {

// mlir-aie builds with -Werror=undef, and older builds do not. So that warning becomes a finding.
class Printer : public clang::TextDiagnosticPrinter {
 public:
  Printer(llvm::raw_ostream& stream, clang::DiagnosticOptions* options,
          std::vector<Finding>& findings)
      : TextDiagnosticPrinter(stream, options), findings_(findings) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    if (diagnostic.getID() != clang::diag::warn_pp_undef_identifier ||
        level >= clang::DiagnosticsEngine::Error) {
      TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
      return;
    }
    const auto place = diagnostic.getSourceManager().getPresumedLoc(diagnostic.getLocation());
    findings_.push_back({trap::undefined_macro,
                         {place.getFilename(), place.getLine(), place.getColumn()},
                         1,
                         "'" + diagnostic.getArgIdentifier(0)->getName().str() +
                             "' is not defined, so it counts as 0; mlir-aie's build refuses that"});
  }

 private:
  std::vector<Finding>& findings_;
};

}  // namespace

std::vector<std::string> guest_arguments(const BuildRequest& request) {
  std::vector<std::string> arguments{
      "-triple", ClangTarget::triple, "-x", "c++", "-std=c++20", "-fgnuc-version=4.2.1",
      "-nostdsysteminc", "-nobuiltininc", "-fno-rtti", "-fno-c++-static-destructors",
      // What Peano's driver and upstream's build add.
      "-O2", "-ffp-contract=on", "-fno-threadsafe-statics", "-fno-builtin-memset",
      "-fno-builtin-memcpy", "-fno-builtin-memmove", "-Wno-parentheses", "-Wno-attributes",
      "-Wundef", "-Wno-macro-redefined", "-Wno-empty-body",
      "-Wno-missing-template-arg-list-after-template-kw",
      // Undefined behaviour must survive the optimiser to become a finding.
      "-fno-finite-loops", "-fno-delete-null-pointer-checks", "-no-enable-noundef-analysis",
      "-fsanitize=return,unreachable", "-fsanitize-trap=return,unreachable",
      // Findings need lines, with each file spelt as it was given.
      "-debug-info-kind=line-tables-only", "-fdebug-compilation-dir=.", "-ferror-limit", "10",
      "-ftemplate-backtrace-limit=6", "-disable-pragma-debug-crash"};
  llvm::append_range(arguments, system_header_arguments(request));
  return arguments;
}

GuestCompiler::GuestCompiler(aie::Architecture target, const std::vector<std::string>& arguments) {
  std::vector<const char*> argv;
  argv.reserve(arguments.size());
  for (const auto& argument : arguments) argv.push_back(argument.c_str());
  clang_.setVerboseOutputStream(stream_);
  clang::CompilerInvocation::CreateFromArgs(
      clang_.getInvocation(), argv,
      *clang::CompilerInstance::createDiagnostics(new clang::DiagnosticOptions));
  clang_.createDiagnostics(new Printer(stream_, &clang_.getDiagnosticOpts(), findings_));
  clang_.setTarget(new ClangTarget(target, clang_.getInvocation().TargetOpts));
  clang_.getTarget().adjust(clang_.getDiagnostics(), clang_.getLangOpts());
}

void GuestCompiler::remap(const std::string& file, const std::string& contents) {
  clang_.getPreprocessorOpts().addRemappedFile(
      file, llvm::MemoryBuffer::getMemBufferCopy(contents, file).release());
}

void GuestCompiler::run(clang::FrontendAction& action, const std::string& file) {
#if __has_feature(address_sanitizer)
  const __lsan::ScopedDisabler not_ours;  // clang 19 leaks a few of its diagnostics.
#endif
  clang_.createFileManager(files_);
  if (!action.BeginSourceFile(clang_, {file, clang::InputKind(clang::Language::CXX)})) return;
  llvm::consumeError(action.Execute());
  if (clang_.getPreprocessor().SawDateOrTime()) dependencies_.insert(always_stale);
  action.EndSourceFile();
}

}  // namespace tilesim::compile
