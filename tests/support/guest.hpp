#pragma once

#include <cstring>
#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "sim/run/run.hpp"

// Compiles kernels from text and calls them:
//
//   const Guest guest(Architecture::aie2, R"(extern "C" void twice(int16* x, int16* y) { ... })");
//   const Outcome outcome = guest.call("twice", {in(values), out<std::int16_t>(32)});
//   CHECK(outcome.words<std::int16_t>(1) == expected);
//   CHECK(outcome.ids() == "");
namespace tilesim::test {

using aie::Architecture;

struct Outcome : RunResult {
  /// The words of the `out` or `inout` argument at that index. bf16 is read as std::uint16_t.
  template <class Word>
  [[nodiscard]] std::vector<Word> words(std::size_t argument) const {
    const std::vector<std::uint8_t>& bytes = outputs.at(argument).bytes;
    std::vector<Word> words(bytes.size() / sizeof(Word));
    std::memcpy(words.data(), bytes.data(), bytes.size());
    return words;
  }

  /// The distinct finding ids, sorted and joined by spaces.
  [[nodiscard]] std::string ids() const;
};

class Guest {
 public:
  /// The text is named kernel.cc. Leave `entries` out when it has one `extern "C"` function.
  Guest(Architecture target, const std::string& text, std::vector<std::string> entries = {""},
        std::vector<std::string> defines = {});
  explicit Guest(const BuildRequest& request) : kernel(request) {}

  /// `settings` gives the modes, the number of calls and so on. Its steps are ignored.
  [[nodiscard]] Outcome call(const std::string& entry, std::vector<Argument> arguments,
                             RunRequest settings = {}) const;
  [[nodiscard]] Outcome call(std::vector<Argument> arguments, RunRequest settings = {}) const;

  Kernel kernel;
};

/// The words' own type is kept only as far as its size.
template <class Word>
Buffer buffer(Buffer::Role role, const std::vector<Word>& words, std::uint32_t offset = 0) {
  const ElementType type = sizeof(Word) == 2   ? ElementType::uint16
                           : sizeof(Word) == 4 ? ElementType::uint32
                           : sizeof(Word) == 8 ? ElementType::uint64
                                               : ElementType::uint8;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  return {role, {type, {bytes, bytes + words.size() * sizeof(Word)}}, offset};
}

template <class Word>
Buffer in(const std::vector<Word>& words, std::uint32_t offset = 0) {
  return buffer(Buffer::Role::in, words, offset);
}

template <class Word>
Buffer param(const std::vector<Word>& words, std::uint32_t offset = 0) {
  return buffer(Buffer::Role::param, words, offset);
}

template <class Word>
Buffer inout(const std::vector<Word>& words, std::uint32_t offset = 0) {
  return buffer(Buffer::Role::inout, words, offset);
}

template <class Word>
Buffer out(std::size_t count, std::uint32_t offset = 0) {
  return buffer(Buffer::Role::out, std::vector<Word>(count), offset);
}

inline Scalar number(std::int64_t value) { return value; }

/// The root of the checkout.
std::filesystem::path source_dir();

}  // namespace tilesim::test
