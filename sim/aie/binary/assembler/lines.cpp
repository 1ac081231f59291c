#include "sim/aie/binary/assembler/lines.hpp"

#include <llvm/ADT/STLExtras.h>

#include <utility>

#include "sim/aie/binary/assembler/scanner.hpp"

namespace tilesim::binary {
namespace {

constexpr std::size_t deepest_nesting = 100;

bool take_line_end(llvm::StringRef& text) {
  return text.consume_front("\r\n") || text.consume_front("\n") || text.consume_front("\r");
}

bool is_line_end(char each) { return each == '\n' || each == '\r'; }

/// A # that starts a line starts a comment, so the C preprocessor's lines would be lost in silence.
void refuse_preprocessor_line(llvm::StringRef text) {
  const llvm::StringRef word = text.drop_front().take_while([](char each) { return each >= 'a'; });
  if (llvm::is_contained({"define", "include", "if", "ifdef", "ifndef"}, word))
    fail("#{} needs the C preprocessor: run that first", word.str());
}

}  // namespace

void Lines::read(std::string_view whole_text) {
  llvm::StringRef text = whole_text;
  text.consume_front("\xef\xbb\xbf");
  if (text.contains('\0')) fail("this is not text in ASCII or UTF-8");
  Block file{{"", number_}};
  bool in_string = false;
  while (!text.empty()) {
    std::string& line = file.back().text;
    if (take_line_end(text)) {
      file.push_back({"", ++number_});
      in_string = false;
    } else if (!in_string && text.starts_with("/*")) {
      const std::size_t end = text.find("*/", 2);
      if (end == llvm::StringRef::npos) fail("this comment is never closed");
      number_ += text.take_front(end).count('\n');
      text = text.drop_front(end + 2);
      if (!line.empty()) line += ' ';
    } else if (!in_string && (text.starts_with("//") || (line.empty() && text.starts_with('#')))) {
      if (text.starts_with('#')) refuse_preprocessor_line(text);
      text = text.drop_until(is_line_end);
    } else {
      const bool is_escape = in_string && (text.starts_with("\\\"") || text.starts_with("\\\\"));
      const llvm::StringRef piece = text.take_front(is_escape ? 2 : 1);
      if (line.empty()) file.back().number = number_;
      line += line.empty() ? piece.ltrim() : piece;
      in_string ^= piece == "\"";
      text = text.drop_front(piece.size());
    }
  }
  const std::size_t count = file.size();
  frames_.push_back({std::move(file), 0, count});
}

std::optional<Line> Lines::next() {
  while (!frames_.empty() && frames_.back().position == frames_.back().end) frames_.pop_back();
  if (frames_.empty()) return std::nullopt;
  Frame& frame = frames_.back();
  const Line& line = frame.block[frame.position++ % frame.block.size()];
  number_ = line.number;
  return line;
}

Block Lines::take_block(std::string_view closer, Block* otherwise) {
  const unsigned opened_at = number_;
  Block block;
  for (unsigned depth = 0; std::optional<Line> line = next();) {
    const std::string word = Scanner(line->text).word().lower();
    const bool closes = llvm::is_contained({".endr", ".endm", ".endif"}, word);
    if (depth == 0 && (closes || word.starts_with(".else"))) {
      if (word == ".else" && otherwise)
        *otherwise = take_block(closer);
      else if (word != closer)
        fail("expected {} for line {}, not {}", closer, opened_at, word);
      blame(opened_at);
      return block;
    }
    if (closes) --depth;
    if (word == ".rept" || word == ".macro" || word.starts_with(".if")) ++depth;
    block.push_back(std::move(*line));
  }
  blame(opened_at);
  fail("this block has no {}", closer);
}

void Lines::insert(Block block, std::uint64_t times) {
  std::uint64_t bytes = 0;
  for (const Line& line : block) bytes += line.text.size() + 1;
  if (bytes != 0 && times > (most_expanded_bytes - expanded_bytes_) / bytes)
    fail("macros and repeats make more than {} MiB of text", most_expanded_bytes >> 20);
  if (frames_.size() > deepest_nesting) fail("blocks nest more than {} deep", deepest_nesting);
  expanded_bytes_ += bytes * times;
  const std::uint64_t count = block.size() * times;
  frames_.push_back({std::move(block), 0, count});
}

}  // namespace tilesim::binary
