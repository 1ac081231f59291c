#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <random>

#include "sim/aie/binary/assembler/assemble.hpp"
#include "sim/aie/binary/disassemble.hpp"
#include "sim/base/files.hpp"
#include "tests/sim/aie/binary/fuzz.hpp"
#include "tests/support/guest.hpp"
#include "tests/support/random_code.hpp"

namespace tilesim::binary {
namespace {

using aie::Architecture;
using Bytes = std::vector<std::uint8_t>;
using Texts = std::vector<std::string>;

std::string sample(const std::string& name) {
  return read_file(test::source_dir() / "tests/sim/aie/binary" / name, 1 << 20);
}

Object aie2(std::string_view text) { return assemble("k.s", text, Architecture::aie2); }
Bytes bytes_of(std::string_view text) { return aie2(text).sections[0].bytes; }

Texts texts_of(const Object& object) {
  Texts texts;
  for (const ListedBundle& bundle : disassemble(object)) texts.push_back(bundle.text.value());
  return texts;
}

const Symbol& symbol(const Object& object, std::string_view name) {
  const auto found = std::ranges::find(object.symbols, name, &Symbol::name);
  REQUIRE(found != object.symbols.end());
  return *found;
}

std::string error_in(std::string_view text) {
  try {
    aie2(text);
  } catch (const CannotBuild& error) {
    return error.what();
  }
  return "none";
}

TEST_CASE("every form of both chips assembles from its text to its bytes") {
  std::mt19937_64 random(3);
  for (const Architecture architecture : aie::architectures) {
    const auto& set = aie::encoding::instruction_set(architecture);
    std::string text;
    std::vector<aie::encoding::Bundle> bundles;
    for (const aie::encoding::Form& form : set.forms())
      for (int round = 0; round < 20; ++round) {
        aie::encoding::SlotContents contents;
        contents[index(form.slot)] = test::random_instruction(form, random);
        text += to_text(bundles.emplace_back(set.pack(contents).value())) + '\n';
      }
    const Object object = assemble("k.s", text, architecture);
    CHECK(object.errors.empty());
    const std::vector<ListedBundle> listing = disassemble(object);
    REQUIRE(listing.size() == bundles.size());
    for (std::size_t i = 0; i < bundles.size(); ++i) {
      INFO(name(architecture), ": ", to_text(bundles[i]));
      REQUIRE(std::ranges::equal(listing[i].bytes, bundles[i].encode()));
    }
  }
}

// Worked out from Peano's formats: alu lies at bit 7 of one, and lda and alu at 27 and 7 of
// another.
TEST_CASE("a bundle gets the shortest format that holds it") {
  CHECK(bytes_of("add r1, r2, r3") == Bytes{0x99, 0x30, 0x82, 0x10});
  CHECK(bytes_of("add r1, r2, r3; mova r0, #1") == Bytes{0x9d, 0x30, 0x82, 0x08, 0x20, 0x00});
  CHECK(bytes_of("mova r0, #1;\n  add r1, r2, r3") == bytes_of("add r1, r2, r3; mova r0, #1"));
  // No format has just these five slots.
  CHECK(texts_of(aie2("nopa; nops; nopx; nopm; vclr cm0")) ==
        Texts{"nopb; nopa; nops; nopx; nopm; vclr cm0"});
}

TEST_CASE("a compiler's output gives its sections, symbols and relocations") {
  const Object object = aie2(sample("compiled.s"));
  const Texts texts = texts_of(object);
  REQUIRE(texts.size() == 5);
  CHECK(texts[0] == "mova r0, #1; movxm p0, #(table+8)");
  CHECK(texts[1] == "movxm le, #.Lend");
  CHECK(texts[2] == "nopb; nopa; nops; nopxm; nopv");
  CHECK(texts[3] == "nopb; nopa; nops; jl #helper; nopv");

  const Symbol& scale = symbol(object, "scale");
  CHECK(scale.kind == Symbol::Kind::function);
  CHECK(scale.binding == Symbol::Binding::weak);
  CHECK(scale.size == 10 + 6 + 16 + 16 + 4);
  CHECK(object.sections[*scale.section].lines.at(32) == 16);
  CHECK(symbol(object, ".Lend").value == 32);
  CHECK(!symbol(object, "helper").is_defined);
  CHECK(symbol(object, "helper").binding == Symbol::Binding::global);

  const Section& table = object.sections[*symbol(object, "table").section];
  CHECK(table.kind == Section::Kind::constants);
  CHECK(table.bytes ==
        Bytes{0xfe, 0xff, 0x34, 0x12, 0, 0, 0, 0, 'a', '/', '/', '"', 'A', '\n', 0, 7, 7});
  REQUIRE(table.relocations.size() == 1);
  CHECK(table.relocations[0].offset == 4);
  CHECK(&object.symbols[table.relocations[0].symbol] == &scale);

  const Symbol& count = symbol(object, "count");
  CHECK(count.binding == Symbol::Binding::local);
  CHECK(object.sections[*count.section].kind == Section::Kind::zeros);
  CHECK(object.sections.size() == 4);  // With an empty .text, and no debug data.
}

TEST_CASE("macros, repeats, conditions and numbered labels expand") {
  CHECK(texts_of(aie2(sample("macros.s"))) == Texts{"vlda wl0, [p0], #64", "vlda wh0, [p1], #-32",
                                                    "add r1, r1, #0", "nop", "add r1, r1, #2",
                                                    "mov r2, #22", "jnz r1, #.L1$2"});
}

TEST_CASE("expressions have an assembler's precedence") {
  const auto value = [](const std::string& text) {
    return texts_of(aie2(fmt::format("movxm r0, #{}\nlater = 5", text)))[0].substr(11);
  };
  CHECK(value("32 - 2*4*8 * (4-1)") == "-160");
  CHECK(value("1 + 2 & 2") == "3");
  CHECK(value("1 << 4 | 0b11") == "19");
  CHECK(value("-7 / 2 + 010 % 3") == "-1");
  CHECK(value("0xFFFFFFFF") == "-1");
  CHECK(value("~0 + (2 > 1) + (1 && 2)") == "-1");
  CHECK(value("later + 1") == "6");
}

TEST_CASE("line ends, a BOM, letter case and spacing change nothing") {
  for (const char* name : {"compiled.s", "macros.s"}) {
    const std::string text = sample(name);
    const auto code_of = [](const std::string& variant) {
      Bytes code;
      for (const Object object = aie2(variant); const ListedBundle& bundle : disassemble(object))
        std::ranges::copy(bundle.bytes, std::back_inserter(code));
      return code;
    };
    std::string crlf = "\xef\xbb\xbf", upper, spaced;
    for (const char each : text) {
      crlf += each == '\n' ? "\r\n" : std::string(1, each);
      upper += upper.ends_with('\\') && each == 'n' ? each : std::toupper(each);
      spaced += std::string_view(",;[]").find(each) == std::string::npos
                    ? std::string(1, each)
                    : fmt::format(" {}\t", each);
    }
    REQUIRE(!code_of(text).empty());
    CHECK(code_of(crlf) == code_of(text));
    CHECK(code_of(upper) == code_of(text));
    CHECK(code_of(spaced) == code_of(text));
  }
  CHECK(bytes_of("VLDA WL0,[P0],#32;MOV CRSAT,R0") ==
        bytes_of("vlda wl0, [p0], #32; mov crSat, r0"));
}

TEST_CASE("a number that is too wide keeps its low bits, as in Peano, and is an error") {
  const Object object = aie2("nop\nmov r0, #0xDEAD");
  CHECK(texts_of(object)[1] == "mov r0, #-339");
  CHECK(object.errors.at(2) ==
        "expected a number from -512 to 511, not 57005, which Peano makes -339");
  CHECK(aie2("add r0, r0, #64").errors.size() == 1);
  CHECK(aie2("j #-16").errors.size() == 1);

  const Object index = aie2("vextbcst.8 x0, x1, #-1");
  CHECK(texts_of(index)[0] == "vextbcst.8 x0, x1, #31");
  CHECK(index.errors.empty());
}

TEST_CASE("an error in assembly names its line and its cause") {
  const std::pair<std::string, std::string_view> cases[] = {
      {"nop\r\n/* a\n b */ vlad wl0, [p0]", "3: there is no instruction 'vlad'; did you mean"},
      {"vtanh wl0, bml0", "1: vtanh is an instruction of aie2p, not of aie2"},
      {"add r1, r2", "1: add cannot take the end of the statement here; expected ','"},
      {"add r1, r2, 3", "1: add cannot take '3' here; expected r0-r31, or '#'"},
      {"nop r1", "1: nop cannot take 'r1' here; expected no more operands"},
      {"vsel.16 x0, x1, x2, r3", "1: vsel.16 cannot take 'r3' here; expected r16-r23"},
      {"vldb wl0, [p0], #33", "expected a multiple of 32 from -256 to 224"},
      {"vaddmac cm0, cm1, cm2, x0, x1, r0", "expected cm0, to go with an earlier operand"},
      {"add r0,\xc2\xa0r0, r0", "a character that is not ASCII"},
      {"abs r0, r0; ret lr", "1: abs and ret both need the alu slot"},
      {"ret lr;\nret lr", "2: ret and ret both need the alu slot, since a ';'"},
      {"j #0; nopx", "1: no bundle has all of these slots: alu (nopx), lng (j)"},
      {"nopx;\n\nnext: nop", "1: an instruction must follow this bundle's last ';'"},
      {"a:\na:", "2: 'a' is already defined"},
      {"nop\nj #.Lnowhere\nnop", "2: the label '.Lnowhere' is never defined"},
      {"mova r0, #table", "1: 'table' is not a constant, and only movxm and jumps"},
      {"vldb wl0, [p0], #n\nn = 1", "1: expected a multiple of 32 from -256 to 224, not 1"},
      {"movxm r0, #2 * n\nn = 1", "1: a number is needed here, and 'n' is not yet defined"},
      {"movxm r0, #1/0", "1: this divides by zero"},
      {"movxm r0, #1.5", "1: '1.5' is not an integer"},
      {".data\nnop", "2: .data is not a section of code"},
      {".byte 1\nnop", "2: a bundle cannot start at an odd address"},
      {".bss\n.word 1", "2: .bss can hold only zeros"},
      {".byte 256", "1: 256 does not fit in 8 bits"},
      {".balign 3", "1: an alignment is a power of two, not 3"},
      {".incbin \"x\"", "1: the directive .incbin is not supported"},
      {"#include <x.h>", "1: #include needs the C preprocessor"},
      {".ascii \"a", "1: this string is never closed"},
      {"nop\n/*", "2: this comment is never closed"},
      {"nop\n.rept 2\nnop", "2: this block has no .endr"},
      {".if 1\n.elseif 0\n.endif", "2: expected .endif for line 1, not .elseif"},
      {std::string("n\0o\0p\0", 6), "1: this is not text in ASCII or UTF-8"},
      {".rept 4000000000\nnop\n.endr", "1: macros and repeats make more than 16 MiB"},
      {".macro m\nm\n.endm\nm", "2: blocks nest more than 100 deep"},
      {".space 4000000000", "1: the object is larger than 16 MiB"},
      {".word " + std::string(100000, '('), "1: this expression nests more than 100 deep"},
  };
  for (const auto& [text, message] : cases) {
    const std::string error = error_in(text);
    CAPTURE(error);
    CHECK(error.starts_with("k.s:"));
    CHECK_MESSAGE(error.find(message) != std::string::npos, message);
  }
}

TEST_CASE("damaged assembly is assembled or refused, and never crashes") {
  std::mt19937 random(4);
  for (const char* name : {"compiled.s", "macros.s"}) {
    const std::string text = sample(name);
    int accepted = 0;
    for (int round = 0; round < 500; ++round) {
      std::string broken = text;
      broken.replace(random() % text.size(), random() % 8, text, random() % text.size(),
                     random() % 8);
      accepted += test::read_and_list(broken);
    }
    CHECK(accepted > 0);
    CHECK(accepted < 500);
  }
}

}  // namespace
}  // namespace tilesim::binary
