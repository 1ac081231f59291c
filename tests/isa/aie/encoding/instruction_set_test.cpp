// What must hold of either chip's table.
#include "isa/aie/encoding/instruction_set.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>
#include <stdexcept>

#include "isa/aie/encoding/notation.hpp"
#include "tests/support/random_code.hpp"

namespace tilesim::aie::encoding {
namespace {

TEST_CASE("a word is of one form only, and its operands encode back to it") {
  std::mt19937_64 random(1);
  for (const Architecture architecture : architectures) {
    const InstructionSet& set = instruction_set(architecture);
    for (const Form& form : set.forms())
      for (int round = 0; round < 40; ++round) {
        const Instruction instruction = test::random_instruction(form, random);
        INFO(name(architecture), ": ", to_text(instruction));
        REQUIRE(set.decode(form.slot, instruction.word) == instruction);
        const auto claims = [&](const Form& other) {
          return other.slot == form.slot && other.matches(instruction.word);
        };
        REQUIRE(std::ranges::count_if(set.forms(), claims) == 1);

        Word word = form.opcode;
        for (unsigned i = 0; const Operand& operand : form.operands)
          word |= (operand.registers ? operand.encode(instruction.reg(i++))
                                     : operand.encode(instruction.number(i++)))
                      .value();
        REQUIRE(word == instruction.word);
      }
  }
}

TEST_CASE("each format carries random instructions through its bytes") {
  std::mt19937_64 random(2);
  for (const Architecture architecture : architectures) {
    const InstructionSet& set = instruction_set(architecture);
    for (const Format& format : set.formats())
      for (int round = 0; round < 20; ++round) {
        Bundle bundle{&format};
        for (SlotSet empty = format.slots; empty != 0;) {
          const Form& form = set.forms()[random() % set.forms().size()];
          if (!(empty & bit(form.slot))) continue;
          bundle.slots[index(form.slot)] = test::random_instruction(form, random);
          empty &= ~bit(form.slot);
        }
        INFO(name(architecture), ": ", to_text(bundle));
        const std::vector<std::uint8_t> bytes = bundle.encode();
        REQUIRE(set.length(bytes[0]) == bytes.size());
        REQUIRE(set.decode(bytes) == bundle);
        REQUIRE(set.pack(bundle.slots) == bundle);
        REQUIRE(!set.decode(std::span(bytes).first(bytes.size() - 1)));
      }
  }
}

TEST_CASE("the low nibble gives a bundle's length") {
  constexpr std::array<unsigned, 16> aie2{16, 2, 16, 8,  16, 6, 16, 12,
                                          16, 4, 16, 10, 16, 6, 16, 14},
      aie2p{2, 16, 8, 16, 6, 16, 12, 16, 4, 16, 10, 16, 6, 16, 14, 16};
  for (unsigned byte = 0; byte < 256; ++byte) {
    CHECK(instruction_set(Architecture::aie2).length(byte) == aie2[byte % 16]);
    CHECK(instruction_set(Architecture::aie2p).length(byte) == aie2p[byte % 16]);
  }
}

TEST_CASE("there is a bundle of nops of each length") {
  for (const Architecture architecture : architectures)
    for (unsigned bytes = 2; bytes <= longest_bundle; bytes += 2) {
      const Bundle nops = instruction_set(architecture).pack({}, bytes).value();
      CHECK(nops.format->bytes == bytes);
      for (const Instruction& each : nops.instructions())
        CHECK(each.form->mnemonic.starts_with("nop"));
    }
}

TEST_CASE("a row that breaks the notation is refused, by its text") {
  static constexpr RegisterRow registers[] = {{File::scalar, "r{i}", 0, 3, 32}};
  static constexpr ClassRow classes[] = {{"r", "r{i}=ii"}};
  const auto fault_of = [](const Family& family) -> std::string {
    const SlotRow slots[] = {{Slot::alu, 4, "op", {&family, 1}}};
    try {
      const InstructionSet set({registers, classes, slots, {}});
    } catch (const std::logic_error& error) {
      return error.what();
    }
    return "";
  };
  CHECK(fault_of({"op {d=r}", "dd 0-"}) == "");
  CHECK(fault_of({"op {d=r}", "dd 0"}) == "the bits do not fill the slot: op {d=r}");
  CHECK(fault_of({"op {d=r}", "dd aa"}) == "a field has no operand: op {d=r}");
  CHECK(fault_of({"op {d=r}", "ddd 0"}) == "no class has an operand's name and width: op {d=r}");
  CHECK(fault_of({"op<O>", "OO 00", {{'O', {{"", "0"}}}}}) ==
        "an option has another number of bits: op<O>");
}

}  // namespace
}  // namespace tilesim::aie::encoding
