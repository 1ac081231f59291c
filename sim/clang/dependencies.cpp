#include "sim/clang/dependencies.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "sim/base/cache.hpp"
#include "sim/base/inputs.hpp"
#include "sim/clang/large_stack.hpp"

namespace tilesim::compile {
namespace {

std::string what_is_at(const std::string& path) {
  if (!llvm::sys::fs::is_regular_file(path)) return llvm::sys::fs::exists(path) ? "no file" : "";
  note_input(path);
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? digest((*file)->getBuffer()) : "unreadable";
}

class WatchedDisk : public llvm::vfs::ProxyFileSystem {
 public:
  WatchedDisk(Dependencies& dependencies, IsSystem is_system)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()),
        dependencies_(dependencies),
        is_system_(std::move(is_system)) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    note(path.str());
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    note(path.str());
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  void note(const std::string& path) {
    if (!is_system_(path) && !dependencies_.contains(path)) dependencies_[path] = what_is_at(path);
  }

  Dependencies& dependencies_;
  IsSystem is_system_;
};

}  // namespace

bool are_up_to_date(const Dependencies& dependencies) {
  return std::ranges::all_of(
      dependencies, [](const auto& seen) { return what_is_at(seen.first) == seen.second; });
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watched_disk(Dependencies& dependencies,
                                                             IsSystem is_system) {
  return llvm::makeIntrusiveRefCnt<WatchedDisk>(dependencies, std::move(is_system));
}

void scan_dependencies(const std::string& compiler, const std::vector<std::string>& arguments,
                       Dependencies& dependencies, const IsSystem& is_system) {
  std::vector<const char*> words{compiler.c_str()};
  for (const std::string& word : arguments) words.push_back(word.c_str());
  bool is_repeatable = false;
  on_large_stack([&] {
    clang::CompilerInstance clang;
    clang.createDiagnostics(new clang::IgnoringDiagConsumer);
    clang::CreateInvocationOptions options;
    options.Diags = &clang.getDiagnostics();
    std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(words, options);
    if (!invocation) return;
    invocation->getFrontendOpts().DisableFree = false;
    invocation->getDiagnosticOpts().ShowCarets = false;  // Or it would print a count of warnings.
    clang.setInvocation(invocation);
    clang.createFileManager(clang::createVFSFromCompilerInvocation(
        *invocation, clang.getDiagnostics(), watched_disk(dependencies, is_system)));
    clang::PreprocessOnlyAction action;
    is_repeatable = clang.ExecuteAction(action) && !clang.getDiagnostics().hasErrorOccurred() &&
                    !clang.getPreprocessor().SawDateOrTime();
  });
  if (!is_repeatable) dependencies.insert(always_stale);
}

}  // namespace tilesim::compile
