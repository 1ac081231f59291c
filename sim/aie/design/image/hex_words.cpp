// An instruction stream as text: a word in hex on each line.
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "sim/aie/design/image/formats.hpp"

namespace tilesim::design {
namespace {

constexpr llvm::StringRef separators = " \t\r\n\f\v,\x1a";

/// Takes words from `text` until it has `count`, or meets something else.
std::string take_words(llvm::StringRef& text, std::size_t count) {
  std::string bytes;
  text.consume_front("\xef\xbb\xbf");
  while (bytes.size() / 4 < count) {
    text = text.ltrim(separators);
    if (text.starts_with("#") || text.starts_with("//")) {
      text = text.substr(text.find_first_of("\r\n"));
      continue;
    }
    const llvm::StringRef token = text.take_until(
        [](char letter) { return separators.contains(letter) || letter == '#' || letter == '/'; });
    llvm::StringRef digits = token;
    digits.consume_front_insensitive("0x");
    std::uint32_t word = 0;
    if (digits.getAsInteger(16, word)) break;
    bytes.resize(bytes.size() + 4);
    llvm::support::endian::write32le(&bytes[bytes.size() - 4], word);
    text = text.drop_front(token.size());
  }
  return bytes;
}

}  // namespace

std::string leading_hex_words(std::string_view text, unsigned count) {
  llvm::StringRef rest = text;
  return take_words(rest, count);
}

std::string read_hex_words(const FilePart& text) {
  llvm::StringRef rest = text.bytes();
  std::string bytes = take_words(rest, SIZE_MAX);
  if (rest.empty()) return bytes;
  const llvm::StringRef before = llvm::StringRef(text.bytes()).drop_back(rest.size());
  text.reject_damaged(fmt::format("line {} is no word of 32 bits in hex",
                                  1 + std::max(before.count('\n'), before.count('\r'))));
}

}  // namespace tilesim::design
