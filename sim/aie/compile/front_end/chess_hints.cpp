#include "sim/aie/compile/front_end/chess_hints.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/Preprocessor.h>

namespace tilesim::compile {
namespace {

using Wish = ChessHint::Wish;

// Chess's own keywords follow the loop's header. Its attributes, and the macros of mlir-aie's
// aie_kernel_utils.h, come before the loop.
constexpr std::pair<llvm::StringLiteral, Wish> known_hints[] = {
    {"chess_prepare_for_pipelining", Wish::pipelining},
    {"chess_require_pipelining", Wish::pipelining},
    {"chess::prepare_for_pipelining", Wish::pipelining},
    {"AIE_PREPARE_FOR_PIPELINING", Wish::pipelining},
    {"chess_loop_range", Wish::trip_count},
    {"chess_loop_count", Wish::trip_count},
    {"chess::min_loop_count", Wish::trip_count},
    {"chess_flatten_loop", Wish::unrolling},
    {"chess_unroll_loop", Wish::unrolling},
    {"chess::unroll_loop", Wish::unrolling},
    {"AIE_LOOP_FLATTEN", Wish::unrolling},
};

class HintWatcher : public clang::PPCallbacks {
 public:
  HintWatcher(const clang::SourceManager& sources, std::vector<ChessHint>& hints)
      : sources_(sources), hints_(hints) {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro,
                    clang::SourceRange, const clang::MacroArgs*) override {
    if (macro.getMacroInfo()->tokens_empty()) note(name.getIdentifierInfo()->getName(), name);
  }

  void see(const clang::Token& token) {
    using namespace clang::tok;
    if (token.isOneOf(kw_for, kw_while, kw_do)) {
      last_loop_ = token.getLocation();
      for (ChessHint& hint : waiting_) {
        hint.loop = place_of(last_loop_);
        hints_.push_back(std::move(hint));
      }
      waiting_.clear();
    } else if (token.is(identifier)) {
      const llvm::StringRef word = token.getIdentifierInfo()->getName();
      if (after_chess_) note("chess::" + word.str(), token);
      after_chess_ = word == "chess";
    }
  }

 private:
  void note(llvm::StringRef name, const clang::Token& token) {
    const auto* known = llvm::find_if(known_hints, [&](auto& row) { return row.first == name; });
    if (known == std::end(known_hints)) return;
    if (sources_.isInSystemHeader(sources_.getExpansionLoc(token.getLocation()))) return;
    (name.starts_with("chess_") ? hints_ : waiting_)
        .push_back(
            {name.str(), known->second, place_of(token.getLocation()), place_of(last_loop_)});
  }

  [[nodiscard]] SourceLocation place_of(clang::SourceLocation location) const {
    const clang::PresumedLoc place = sources_.getPresumedLoc(location);
    if (place.isInvalid()) return {};
    return {place.getFilename(), place.getLine(), place.getColumn()};
  }

  const clang::SourceManager& sources_;
  std::vector<ChessHint>& hints_;
  std::vector<ChessHint> waiting_;  // For the next loop.
  clang::SourceLocation last_loop_;
  bool after_chess_ = false;
};

}  // namespace

void watch_for_chess_hints(clang::Preprocessor& preprocessor, std::vector<ChessHint>& hints) {
  auto watcher = std::make_unique<HintWatcher>(preprocessor.getSourceManager(), hints);
  preprocessor.setTokenWatcher([to = watcher.get()](const clang::Token& token) { to->see(token); });
  preprocessor.addPPCallbacks(std::move(watcher));
}

}  // namespace tilesim::compile
