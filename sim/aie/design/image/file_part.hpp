// Reading a container's bytes, with every offset checked.
#pragma once

#include <llvm/Support/Endian.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/aie/binary/reject.hpp"

namespace tilesim::design {

/// A stretch of a file. A read past its end throws a BadRequest that names both.
class FilePart {
 public:
  /// `what` is as in "a PDI". It points into all three.
  FilePart(std::string_view file, std::string_view what, std::string_view bytes)
      : file_(file), what_(what), bytes_(bytes) {}

  [[nodiscard]] std::string_view file() const { return file_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t size() const { return bytes_.size(); }

  [[nodiscard]] FilePart part(std::string_view what, std::uint64_t offset,
                              std::uint64_t length) const {
    if (offset > size() || length > size() - offset)
      reject_damaged(fmt::format("{} runs past the end of {}", what, what_));
    return {file_, what, bytes_.substr(offset, length)};
  }
  [[nodiscard]] FilePart rest(std::string_view what, std::uint64_t offset) const {
    return part(what, offset, size() - std::min(offset, size()));
  }
  /// Where a part of this one starts in it.
  [[nodiscard]] std::uint32_t offset_of(const FilePart& inner) const {
    return inner.bytes_.data() - bytes_.data();
  }

  [[nodiscard]] std::uint32_t word(std::uint64_t offset) const {
    return llvm::support::endian::read32le(part("a word", offset, 4).bytes_.data());
  }
  [[nodiscard]] std::uint64_t long_word(std::uint64_t offset) const {
    return word(offset) | std::uint64_t{word(offset + 4)} << 32;
  }
  [[nodiscard]] std::vector<std::uint32_t> words() const {
    std::vector<std::uint32_t> words(size() / 4);
    for (std::size_t index = 0; index < words.size(); ++index) words[index] = word(4 * index);
    return words;
  }

  [[noreturn]] void reject(std::string_view why) const { binary::reject(file_, why); }
  [[noreturn]] void reject_damaged(std::string_view how) const {
    binary::reject_damaged(file_, how);
  }

 private:
  std::string_view file_, what_, bytes_;
};

/// Many entries may point at the same bytes, so a small file could ask for any amount of work.
/// This lets through no more bytes than the whole has, so many times over.
class Allowance {
 public:
  explicit Allowance(const FilePart& whole, unsigned times = 1) : left_(times * whole.size()) {}

  FilePart take(const FilePart& part) {
    if (part.size() > left_) part.reject_damaged("its parts overlap");
    left_ -= part.size();
    return part;
  }

 private:
  std::uint64_t left_;
};

}  // namespace tilesim::design
