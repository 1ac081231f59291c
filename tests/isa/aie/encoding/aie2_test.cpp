// Each word here is put together from the fields that Peano's decoder gives its form.
#include <doctest/doctest.h>

#include <algorithm>
#include <ostream>

#include "isa/aie/encoding/instruction_set.hpp"

namespace tilesim::aie::encoding {
namespace {

const InstructionSet& aie2() { return instruction_set(Architecture::aie2); }

std::string text_of(Slot slot, Word word) {
  const std::optional<Instruction> instruction = aie2().decode(slot, word);
  return instruction ? to_text(*instruction) : "unknown";
}

std::string text_of(std::initializer_list<std::uint8_t> bytes) {
  const std::optional<Bundle> bundle = aie2().decode(bytes);
  return bundle ? to_text(*bundle) : "unknown";
}

TEST_CASE("AIE2 has Peano's forms, and the padds of sp that only Chess uses") {
  const auto count = [](Slot slot) {
    return std::ranges::count(aie2().forms(), slot, &Form::slot);
  };
  CHECK(count(Slot::nop) == 1);
  CHECK(count(Slot::alu) == 46);
  CHECK(count(Slot::lda) == 132);
  CHECK(count(Slot::ldb) == 58);
  CHECK(count(Slot::st) == 157 + 1);
  CHECK(count(Slot::mv) == 145);
  CHECK(count(Slot::vec) == 62);
  CHECK(count(Slot::lng) == 6);
  CHECK(aie2().formats().size() == 78);
}

TEST_CASE("AIE2's words have their meanings") {
  struct Case {
    Slot slot;
    Word word;
    std::string_view text;
  };
  constexpr Case cases[] = {
      {Slot::alu, 0b00010'00001'00011'11001, "ltu r1, r2, r3"},
      {Slot::alu, 0b11111'00100'1000000'110, "add r4, r31, #-64"},
      {Slot::alu, 0b00001'000001'000010'010, "movx lc, #66"},
      {Slot::alu, 0b110001'0011'00101'00100, "acq.cond #49, r5, r26"},
      {Slot::alu, 0b00111'1001'00001000000, "movx crSat, r7"},
      {Slot::lda, 0b101'110'010'10'01'0011'1000, "vlda.ups.s32.s8 cm3, s2, [p5], m6"},
      {Slot::lda, 0b001'011'0001100'01001'111, "lda.3d.u16 r9, [p1], d3"},
      {Slot::lda, 0b111111111111'1'0000101'1, "lda lr, [sp, #-4]"},
      {Slot::lda, 0b000000000000'1'100011'10, "vlda amhh8, [sp, #-131072]"},
      {Slot::lda, 0b010'1000000'110'10111'111, "vlda wh11, [p2], #-2048"},
      {Slot::ldb, 0b011'000001'11'010'10, "paddb [p3], #40"},
      {Slot::ldb, 0b100'111'101'0110'110, "vldb.2d.unpack.s16.s8 x6, [p4], d7"},
      {Slot::ldb, 0b000'01101000'101'00, "vldb.sparse.pop.8 qwl2, [p0]"},
      {Slot::st, 0b110'011'011'01'11'0101'0010, "vst.srs.s16.s64 cm5, s1, [p6, #96]"},
      {Slot::st, 0b110'010'01'11'100'00110'000, "mov.cph.nb ms, m2, #3, #1, r6, r28"},
      {Slot::st, 0b00011'11111100'1001'1010, "vpack.s8.s16 wh1, x9"},
      {Slot::mv, 0b0001'010'10101'0010'0011'00, "vmax_lt.s8 x1, r21:r20, x2, x3"},
      {Slot::mv, 0b1010'000'00100'1'100111101, "vbcstshfl.8 bmh2, r4, r29"},
      {Slot::mv, 0b0100'0'11'0111'01010'111110, "vups.s32.s8 cm4, wl5, s3"},
      {Slot::mv, 0b1010111'00011'1111'11'10'11, "add.nc lc, r3, #-2"},
      {Slot::vec, 0b00101'0001'0'0010'0011'0100'1000, "vmsc cm4, cm1, x2, x3, r5"},
      {Slot::vec, 0b00000'00011'1101'1110'00100'111, "vaddmsc.f bmh1, bmh1, bml2, y3, qx2, r0"},
      {Slot::vec, 0b00001'11111'0000'1011'10001'001, "vmul.f bmh8, x0, x11, r1"},
      {Slot::lng, Word{0x80001} << 22 | 0b0110011 << 15 | 0x234 << 3 | 1, "movxm p3, #-2147478988"},
      {Slot::lng, Word{9} << 37 | Word{0xffff0} << 17 | 1 << 16 | 6, "jnz r9, #1048560"},
      {Slot::st, 0b0000000000001'11'00'1001, "padds [sp], #32"},
      {Slot::lda, 0b010'1000000'110'11000'111, "unknown"},  // It would load wl12.
  };
  for (const auto& [slot, word, text] : cases) CHECK(text_of(slot, word) == text);
}

TEST_CASE("the bundles with which Peano pads AIE2 code hold only nops") {
  CHECK(text_of({0x01, 0}) == "nop");
  CHECK(text_of({0x19, 0, 0, 0x10}) == "nopx");
  CHECK(text_of({0x15, 0, 0, 0, 0, 0}) == "nopxm");
  CHECK(text_of({0x03, 0x80, 0x03, 0, 0, 0, 0, 0}) == "nops; nopm");
  CHECK(text_of({0xc0, 0x03, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}) ==
        "nopb; nopa; nops; nopxm; nopv");
  CHECK(text_of({0x11, 0}) == "unknown");
}

TEST_CASE("an instruction says how it addresses memory, and what it reads and writes") {
  const auto load = [](Word address) {
    return *aie2().decode(Slot::lda, address << 8 | 0b00011'111);
  };
  const Instruction offset = load(0b010'111111'1010), stepped = load(0b010'001'0000010);
  CHECK(offset.form->address.mode == Addressing::offset);
  CHECK(offset.reg(offset.form->address.pointer).name == "p2");
  CHECK(offset.number(offset.form->address.modifier) == -32);
  CHECK((offset.form->operands[0].written && !offset.form->operands[0].read));
  CHECK(!offset.form->operands[offset.form->address.pointer].written);

  CHECK(stepped.form->address.mode == Addressing::post_3d);
  CHECK(stepped.reg(stepped.form->address.modifier).file == File::descriptor_3d);
  CHECK(stepped.form->operands[stepped.form->address.pointer].written);
  CHECK(load(0b010'001'0100010).form->address.mode == Addressing::post_modify);
  CHECK(load(0b010'001'1100010).form->address.mode == Addressing::post_2d);
  CHECK(aie2().decode(Slot::alu, 1)->form->address.mode == Addressing::none);
}

TEST_CASE("AIE2's registers overlap as the manual draws them") {
  const auto overlap = [](std::string_view a, std::string_view b) {
    return aie2().registers().find(a)->overlaps(*aie2().registers().find(b));
  };
  CHECK(overlap("y2", "wh5"));
  CHECK(!overlap("y2", "x6"));
  CHECK(overlap("cm3", "amhl3"));
  CHECK(!overlap("bml3", "amhl3"));
  CHECK(overlap("d1/3d", "dc5"));
  CHECK(!overlap("d1", "dc5"));
  CHECK(overlap("r19:r18", "r19"));
  CHECK(overlap("qx1", "qwh1"));
}

}  // namespace
}  // namespace tilesim::aie::encoding
