#pragma once

#include <deque>

#include "sim/compile/build_request.hpp"
#include "sim/compile/signature.hpp"
#include "sim/execute/globals.hpp"
#include "sim/execute/ledger.hpp"

namespace tilesim::execute {

/// A lone tile refuses locks, streams and cascades.
enum class Home { lone_tile, array };

/// All that a run needs from a kernel's sources, in a form that can be kept on disk.
struct Image {
  aie::Architecture target{};
  std::vector<Signature> signatures;
  std::size_t initialiser_count = 0;  ///< Of the globals that need code for it.
  GlobalImage globals;
  Ledger ledger;
  std::vector<SourceLocation> lines;  ///< Of each line marker.
  std::string warnings;
  std::map<std::filesystem::path, std::string> files;

  std::deque<Site> sites;
  /// Host IR with placeholders. Its entry points are the signatures', and then the initialisers.
  std::string bitcode;

  static std::string entry_symbol(std::size_t index) { return "entry" + std::to_string(index); }
};

}  // namespace tilesim::execute
