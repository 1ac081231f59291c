#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "sim/compile/build_request.hpp"
#include "sim/compile/signature.hpp"
#include "sim/execute/globals.hpp"
#include "sim/execute/guest_state.hpp"
#include "sim/execute/ledger.hpp"

namespace llvm::orc {
class LLJIT;
}

namespace tilesim::execute {

/// A kernel as host code. It holds no state of a run, so any number of runs can share it.
struct Executable {
  /// A lone tile refuses locks, streams and cascades.
  enum class Home { lone_tile, array };

  explicit Executable(const BuildRequest& request, Home home = Home::lone_tile);
  ~Executable();

  aie::Architecture target;
  std::vector<Signature> signatures;
  std::vector<EntryPoint> entries;       ///< One for each signature.
  std::vector<EntryPoint> initialisers;  ///< Of the globals that need code for it.
  GlobalImage globals;
  Ledger ledger;
  std::vector<SourceLocation> lines;  ///< Of each line marker.
  std::string warnings;
  std::map<std::filesystem::path, std::string> files;

 private:
  std::deque<Site> sites_;  // Host code holds their addresses.
  std::unique_ptr<llvm::orc::LLJIT> jit_;
};

}  // namespace tilesim::execute
