#pragma once

#include <clang/Frontend/CompilerInstance.h>

#include "sim/aie/guest_headers.hpp"
#include "sim/clang/dependencies.hpp"
#include "sim/compile/build_request.hpp"
#include "sim/report/finding.hpp"

namespace tilesim::compile {

/// The flags that all of a request's sources share, whatever the user's -D and -I.
std::vector<std::string> guest_arguments(const BuildRequest& request);

/// clang in this process, for one file of an AIE target.
class GuestCompiler {
 public:
  GuestCompiler(aie::Architecture target, const std::vector<std::string>& arguments);

  clang::CompilerInstance& instance() { return clang_; }
  llvm::vfs::OverlayFileSystem& files() { return *files_; }
  /// Reads `contents` wherever `file` is asked for.
  void remap(const std::string& file, const std::string& contents);
  /// For memory that its files borrow.
  void keep(std::shared_ptr<const void> owner) { borrowed_ = std::move(owner); }
  void run(clang::FrontendAction& action, const std::string& file);
  [[nodiscard]] const std::string& messages() const { return messages_; }
  [[nodiscard]] const Dependencies& dependencies() const { return dependencies_; }
  [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::shared_ptr<const void> borrowed_;
  std::vector<Finding> findings_;
  Dependencies dependencies_;
  llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> files_ =
      new llvm::vfs::OverlayFileSystem(watched_disk(dependencies_, is_guest_header));
  std::string messages_;
  llvm::raw_string_ostream stream_{messages_};
  clang::CompilerInstance clang_;
};

}  // namespace tilesim::compile
