#include "sim/check/mutate/source_editor.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace tilesim::check {

bool SourceEditor::is_users(clang::SourceLocation location) const {
  const clang::SourceManager& sources = ast_.getSourceManager();
  return location.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(location));
}

clang::CharSourceRange SourceEditor::written(clang::SourceRange range) const {
  return clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(range),
                                         ast_.getSourceManager(), ast_.getLangOpts());
}

std::string SourceEditor::text(const clang::Stmt& node) const {
  return clang::Lexer::getSourceText(written(node.getSourceRange()), ast_.getSourceManager(),
                                     ast_.getLangOpts())
      .str();
}

std::string SourceEditor::quoted(const clang::Stmt& node) const {
  constexpr std::size_t longest = 60;
  const std::string whole = text(node);
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(whole, words);
  const std::string line = llvm::join(words, " ");
  return '`' + (line.size() > longest ? line.substr(0, longest - 3) + "..." : line) + '`';
}

void SourceEditor::add(Mutation::Kind kind, clang::SourceLocation at, std::string change,
                       const std::vector<Replacement>& replacements) {
  const clang::SourceManager& sources = ast_.getSourceManager();
  at = sources.getExpansionLoc(at);
  const clang::FileID file = sources.getFileID(at);
  if (!is_users(at)) return;
  std::string text = sources.getBufferData(file).str();
  std::size_t untouched = text.size();
  for (const Replacement& replacement : llvm::reverse(replacements)) {
    const clang::CharSourceRange range = written(replacement.range);
    if (range.isInvalid() || sources.getFileID(range.getBegin()) != file) return;
    const unsigned begin = sources.getFileOffset(range.getBegin());
    const unsigned end = sources.getFileOffset(range.getEnd());
    if (end > std::exchange(untouched, begin)) return;
    text.replace(begin, end - begin, replacement.text);
  }
  mutations.push_back({kind,
                       {sources.getFilename(at).str(), sources.getExpansionLineNumber(at),
                        sources.getExpansionColumnNumber(at)},
                       std::move(change),
                       std::move(text)});
}

}  // namespace tilesim::check
