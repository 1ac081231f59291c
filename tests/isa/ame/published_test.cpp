// Against what others have published: the specification's encodings, the words of Sail's and LLVM's
// assembler tests, and the rounding witnesses of ruyisdk/AME-operator.
#include <doctest/doctest.h>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "isa/ame/instruction.hpp"
#include "tests/isa/ame/rig.hpp"
#include "tests/support/guest.hpp"

namespace tilesim::ame_test {
namespace {

using nlohmann::json;

std::filesystem::path folder() { return test::source_dir() / "../shared/data/ame"; }

bool has_data() {
  if (exists(folder())) return true;
  std::cout << "SKIPPED: the published Ztt data is not at " << folder() << '\n';
  return false;
}

json read_json(const std::string& name) { return json::parse(std::ifstream(folder() / name)); }
std::uint32_t from_hex(const std::string& text) { return std::stoul(text, nullptr, 16); }

std::vector<std::pair<std::uint32_t, std::string>> read_words(const std::string& name) {
  std::vector<std::pair<std::uint32_t, std::string>> words;
  std::ifstream file(folder() / name);
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    std::erase(line, '"');
    words.emplace_back(from_hex(line), line.substr(line.find(',') + 1));
  }
  return words;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

TEST_CASE("ame published: exactly the specification's 138 encodings decode") {
  if (!has_data()) return;
  const json rows = read_json("ztt-v0.6-encodings.json")["instructions"];
  REQUIRE(rows.size() == 138);
  CHECK(ame::instructions().size() == 138);

  std::size_t specified = 0;
  for (const json& row : rows) {
    const std::string mnemonic = row["mnemonic"], syntax = row["syntax"];
    const std::uint32_t mask = from_hex(row["mask"]);
    std::uint32_t word = from_hex(row["match"]);
    specified += std::size_t{1} << std::popcount(~mask);

    std::string text = mnemonic;
    unsigned number = 0;
    for (const json& operand : row["operands"]) {
      const std::string kind = operand["kind"], name = operand["name"];
      const std::string shown = (kind == "x" ? "a" : kind) + std::to_string(++number);
      word |= (kind == "x" ? 10 + number : number) << operand["lsb"].get<int>();
      text += number == 1 ? " " : ", ";
      text += syntax.find('(' + name) == std::string::npos ? shown : '(' + shown + ')';
    }
    CHECK(ame::disassemble(word) == text);
    REQUIRE(ame::decode(word));
    CHECK(ame::decode(word)->mask() == mask);
  }

  std::size_t decoded = 0;
  for (std::uint32_t high = 0; high < 1 << 25; ++high)
    decoded += ame::decode(high << 7 | ame::major_opcode) != nullptr;
  CHECK(decoded == specified);
  CHECK(ame::disassemble(0x0420800B).empty());
  CHECK(Rig(Config{}).unit.execute(0xFFFF802B, std::array<std::uint64_t, 32>{}, {}).trap);
}

TEST_CASE("ame published: Sail's and LLVM's words disassemble") {
  if (!has_data()) return;
  const auto llvm = read_words("words-llvm-mc.csv");
  CHECK(llvm.size() == 85);
  for (const auto& [word, text] : llvm) CHECK(ame::disassemble(word) == text);

  // Sail numbers the X registers, and puts no base in parentheses.
  const auto sail = read_words("words-sail.csv");
  CHECK(sail.size() == 145);
  for (auto [word, text] : sail) {
    for (const auto& [number, name] : {std::pair(" x13", " a3"), {" x29", " t4"}})
      text = replaced(text, number, name);
    CHECK(replaced(ame::disassemble(word), "(a3)", "a3") == text);
  }

  const auto accesses = read_words("words-llvm-mc-csr.csv");
  CHECK(accesses.size() == 10);
  for (const auto& [word, text] : accesses) {
    const std::optional<Csr> csr = ame::find_csr(ame::toolchain_csrs, word >> 20);
    REQUIRE(csr);
    CHECK(text.find(row_of(*csr).name) != std::string::npos);
  }
}

/// Every element of the result folds the witness's terms, and then +0 times -0.
Result fold(const json& witness, Type source, bool fast_paths) {
  Rig rig({.tile = 8, .fast_paths = fast_paths});
  const std::size_t size = rig.squares({source}) * rig.square();
  Elements a(size), b(size, Bits{1} << (bits_of(source) - 1));
  REQUIRE(witness["a"].size() <= 8);
  for (std::size_t k = 0; k < witness["a"].size(); ++k) {
    for (std::size_t line = 0; line < 8; ++line) {
      a[line * 8 + k] = from_hex(witness["a"][k]);
      b[k * 8 + line] = from_hex(witness["b"][k]);
    }
  }
  rig.put_accumulator(0, fp32, Elements(64, witness["add"] == 1 ? from_hex(witness["seed"]) : 0));
  rig.put(1, source, a);
  rig.put(2, source, b);
  rig.must("mmulacc.2d", {0, 1, 2});
  return {rig.get_accumulator(0).back(), rig.take_flags()};
}

TEST_CASE("ame published: all 64 rounding witnesses match, on both paths") {
  if (!has_data()) return;
  int count = 0;
  for (const auto& [set, source] : {std::pair<std::string, Type>("fp32", fp32), {"bf16", bf16}}) {
    const json answers = read_json(set + "-rne-expected.json")["expected"];
    const json witnesses = read_json(set + "-rne-witnesses.json")["witnesses"];
    for (const json& witness : witnesses) {
      const std::string name = witness["name"];
      INFO(name);
      for (const bool fast_paths : {false, true}) {
        const Result result = fold(witness, source, fast_paths);
        CHECK(hex(result.bits) == hex(from_hex(answers.at(name)["result"])));
        CHECK(result.flags == answers.at(name)["flags"].get<unsigned>());
      }
      ++count;
    }
  }
  CHECK(count == 64);
}

TEST_CASE("ame published: the tutorial's integer product") {
  if (!has_data()) return;
  const json tutorial = read_json("tutorial-i32-4x4.json");
  const auto square = [&](const char* name) {
    Elements elements;
    for (const json& row : tutorial[name])
      for (const int element : row) elements.push_back(static_cast<std::uint32_t>(element));
    return elements;
  };
  Rig rig({.tile = 4});
  rig.put(1, int_of(32), square("a"));
  rig.put(2, int_of(32), square("b"));
  rig.must("asettyp", {0, int_of(32)});
  rig.must("mmulacc.2d", {0, 1, 2});
  CHECK(hex(rig.get_accumulator(0)) == hex(square("c")));
}

}  // namespace
}  // namespace tilesim::ame_test
