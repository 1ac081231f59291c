#include "sim/aie/design/mlir/parser.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "sim/aie/design/mlir/lexer.hpp"
#include "sim/base/files.hpp"
#include "sim/errors.hpp"
#include "tests/support/guest.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace tilesim::design {
namespace {

constexpr std::array examples{"examples/designs/ping_pong.mlir", "examples/designs/transpose.mlir",
                              "examples/designs/cascade_sum.mlir",
                              "tests/sim/aie/design/generic_form.mlir",
                              "tests/sim/aie/design/core_bodies.mlir"};

std::string example(const char* name) {
  return read_file(test::source_dir() / name, max_text_bytes);
}

std::string outline(std::span<const Op> ops) {
  std::string text;
  for (const Op& op : ops) {
    text += std::string(op.name) + ' ' + op.result() + ' ' + std::to_string(op.parts.size());
    text += '{' + outline(op.region()) + '}';
  }
  return text;
}

std::string spelling(const Token& token) {
  if (token.kind == Term::Kind::string) return '"' + std::string(token.text) + '"';
  return (token.kind == Term::Kind::symbol ? "@" : "") + std::string(token.text);
}

TEST_CASE("operations end where the next begins, whatever the lines") {
  CHECK(outline(parse("%a, %b = x.y %c : i32 scf.for %i = %a to %b { cf.br ^n(%i : i32) ^n(%j: "
                      "i32): x.z loc(#l) }",
                      "f")) == "x.y %a 3{}scf.for  6{cf.br  2{}^n  2{}x.z  0{}}");
}

TEST_CASE("blanks, line ends, comments and a BOM change no design") {
  constexpr std::array blanks{" ", "\t", "\n", "\r\n", "\r", " // } \" \n"};
  std::mt19937 random(1);
  for (const char* name : examples) {
    const std::string text = example(name);
    for (int round = 0; round < 20; ++round) {
      std::string respaced = "\xEF\xBB\xBF";
      for (const Token& token : tokenise(text, name))
        respaced += spelling(token) + blanks[random() % blanks.size()];
      CHECK(outline(parse(respaced, name)) == outline(parse(text, name)));
    }
  }
}

TEST_CASE("a design with tokens dropped, swapped or cut off is read or turned down") {
  std::mt19937 random(2);
  for (const char* name : examples) {
    const std::string text = example(name);
    const std::vector<Token> tokens = tokenise(text, name);
    for (int round = 0; round < 1000; ++round) {
      std::vector<std::string> words(tokens.size());
      std::ranges::transform(tokens, words.begin(), spelling);
      const std::array<std::string, 6> strays{"",   "-1", "99999999999",
                                              "{}", "()", words[random() % words.size()]};
      words[random() % words.size()] = strays[random() % strays.size()];
      if (round % 50 == 0) words.resize(random() % words.size());
      std::string broken;
      for (const std::string& word : words) broken += word + ' ';
      CHECK_NOTHROW(LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(broken.data()),
                                           broken.size()));
    }
  }
}

TEST_CASE("malformed text gets its line and column") {
  CHECK_THROWS_WITH_AS(parse("module {\n  a.b(1]\n}", "f"),
                       "f:2:8: expected ')', to close the '(' of line 2", BadRequest);
  CHECK_THROWS_WITH_AS(parse("\r\nmodule {", "f"), "f:2:8: this '{' is never closed", BadRequest);
  CHECK_THROWS_WITH_AS(parse("a.b \"x", "f"), "f:1:5: this string is never closed", BadRequest);
  CHECK_THROWS_WITH_AS(parse("a.b " + std::string(100'000, '['), "f"),
                       "f:1:105: brackets may nest 100 deep", BadRequest);
}

TEST_CASE("aliases cannot outgrow the limits") {
  std::string doubling = "#a0 = [1]\n";
  std::string chain = doubling;
  for (int at = 1; at < 200; ++at) {
    doubling += fmt::format("#a{} = [#a{}, #a{}]\n", at, at - 1, at - 1);
    chain += fmt::format("#a{} = #a{}\n", at, at - 1);
  }
  CHECK_THROWS_WITH_AS(parse(doubling, "f"), doctest::Contains("with its aliases"), BadRequest);
  CHECK_THROWS_WITH_AS(parse(chain, "f"), doctest::Contains("may nest 100 deep"), BadRequest);
}

TEST_CASE("a location may nest deeper than brackets, and stand in a block's header") {
  std::string deep = "unknown";
  for (int at = 0; at < 500; ++at) deep = fmt::format("callsite({} at #l)", deep);
  CHECK(outline(parse("x.y { x.z ^n(%j: i32 loc(" + deep + ")): x.z }", "f")) ==
        "x.y  1{x.z  0{}^n  2{}x.z  0{}}");
}

}  // namespace
}  // namespace tilesim::design
