// AIE2P's table against the opcodes and field positions that Peano and HRX publish.
#include <doctest/doctest.h>

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "isa/aie/encoding/instruction_set.hpp"

namespace tilesim::aie::encoding {
namespace {

using enum Slot;

const InstructionSet& aie2p() { return instruction_set(Architecture::aie2p); }

std::string text_of(Slot slot, Word word) {
  const std::optional<Instruction> instruction = aie2p().decode(slot, word);
  return instruction ? to_text(*instruction) : "unknown";
}

struct Example {
  Slot slot;
  Word word;
  std::string_view text;
};

// Each word is the form's opcode, then its fields in the order of the text.
constexpr Example examples[] = {
    {alu, 0x1c | 7 << 10 | 30 << 15 | 2 << 5, "msc r7, r7, r30, r2"},
    {alu, 0x288 | 5 << 10 | 18 << 15, "inv r5.flt2fx, s3, r18"},
    {alu, 0xc10 | 49 << 14 | 3 << 5, "acq.cond #49, r3, r26"},
    {alu, 0x2 | 1 << 9 | 0b10000 << 15 | 0b000011 << 3, "movx lc, #-1021"},
    {alu, 0x3000 | 10 << 7 | 12 << 15, "movx crrnd, #12"},
    {lng, 0x1 | 55 << 15 | Word{0x12345} << 22 | 0x678 << 3, "movxm le, #305419896"},
    {lng, 0x7 | Word{0x1ffd} << 29, "paddxm [sp], #-192"},
    {lda, 0x2 | 7 << 4 | 0x1ff << 11, "lda lr, [sp, #-4]"},
    {lda, 0x77 | 11 << 7 | 0 << 11, "vlda x11, [sp, #-32768]"},
    {lda, 0x3025 | 9 << 6 | 4 << 17 | 2 << 14, "lda.3d.s16 r9, [p4], d2"},
    {lda, 0x183e | 3 << 8 | 2 << 6 | 5 << 17 | 14 << 13,
     "vlda.ups.4x dm3, s2, upssign1, [p5], #-128"},
    {lda, 0x80817 | 2 << 9 | 1 << 17 | 6 << 14, "vlda.pop.704.2d qex2, [p1, lf1, r25, d6]"},
    {ldb, 0xb | 4 << 5 | 3 << 14 | 7 << 11, "vldb.unpack y4, unpacksign1, [p3, dj7]"},
    {ldb, 0xb04 | 13 << 3 | 4 << 12, "vldb.4x32.hi wl6, wh2"},
    {st, 0x836 | 2 << 9 | 6 << 17 | 3 << 13, "st q2, [p6, #48]"},
    {st, 0x2008 | 5 << 7 | 1 << 4 | 2 << 17 | 5 << 14,
     "vst.2d.srs.4x cmh2, s1, srssign1, [p2], d5"},
    {st, 0xa0006 | 3 << 14, "vst.flush.512.conv.3d [p2, sf, r26, d3]"},
    {st, 0x16 | 17 << 14 | 109 << 7, "movs dj2, m6"},
    {mv, 0x7 | 119 << 15 | 119 << 8, "mov lr, le"},
    {mv, 0x97 | 43 << 16 | 28 << 10, "vmov lfl1, bmhl3"},
    {mv, 0x292 | 1 << 18 | 10 << 14 | 3 << 10, "vmax_lt.8 x1, r17:r16, x10, x3, vaddsign1"},
    {mv, 0x180d | 6 << 18 | 9 << 13 | 5 << 4, "vextract.64 r13:r12, x9, #5, vaddsign0"},
    {vec, 0x3886c | 2 << 18 | 5 << 12 | 1 << 9 | 20 << 21, "vnegmul dm2, y5, qx1, r20"},
    {vec, 0x8 | 1 << 18 | 4 << 15 | 6 << 11 | 7 << 7 | 3 << 21,
     "vaddmsc dm1, dm1, dm4, x6, x7, r3"},
    {vec, 0x9 | 1 << 15 | 4 << 18 | 6 << 11 | 7 << 7 | 3 << 21,
     "vaddmsc.f dm1, dm1, dm4, x6, x7, r3"},
    {vec, 0x70f5 | 0 << 18 | 3 << 15 | 11 << 21, "vadd.f dm0, dm3, scd[r31++], r11"},

    // A field that names no register.
    {mv, 0x16b | 12 << 18, "unknown"},  // There is no x12,
    {vec, 0x4 | 5 << 18, "unknown"},    // and no dm5.
    {mv, 0x7 | 47 << 15, "unknown"},    // This is sp only as a source.
};

}  // namespace

TEST_CASE("AIE2P has as many forms in each slot as are published, with the same sum of opcodes") {
  constexpr std::tuple<Slot, unsigned, Word> published[] = {
      {nop, 1, 0},         {lda, 190, 0x8f9026}, {ldb, 80, 0x11812f},  {st, 198, 0x1023845},
      {alu, 67, 0x1af010}, {mv, 179, 0x120c41},  {lng, 8, 0x10010021}, {vec, 157, 0x3414943}};
  for (const auto& [slot, count, sum] : published) {
    unsigned forms = 0;
    Word opcodes = 0;
    for (const Form& form : aie2p().forms())
      if (form.slot == slot) {
        ++forms;
        opcodes += form.opcode;
      }
    CAPTURE(name(slot));
    CHECK(forms == count);
    CHECK(opcodes == sum);
  }
  CHECK(aie2p().formats().size() == 77);
}

TEST_CASE("AIE2P's instructions have their fields in the published places") {
  for (const auto& [slot, word, text] : examples) CHECK(text_of(slot, word) == text);
}

TEST_CASE("AIE2P's bundles of each length have their slots in the published places") {
  const std::pair<std::vector<std::uint8_t>, std::string_view> bundles[] = {
      {{0x00, 0x00}, "nop"},
      {{0x18, 0x74, 0x6a, 0x3e}, "vldb x9, [p6], m3"},
      {{0x5c, 0x23, 0x91, 0x3a, 0xc6, 0x4a}, "st r17, [p2, #20]; sub r4, r21, r9"},
      {{0x22, 0x41, 0x27, 0x44, 0x66, 0xad, 0x92, 0x05},
       "vadd.32 x11, x2, x5; vmac dm4, dm1, x3, x10, r8"},
      {{0xba, 0x60, 0x00, 0x00, 0x46, 0x02, 0x3c, 0x70, 0xbb, 0x3f},
       "vlda x7, [p1], #-64; jz r30, #4656"},
      {{0x26, 0x41, 0x27, 0x44, 0x66, 0xad, 0x92, 0xed, 0xd4, 0x3c, 0xc6, 0x4a},
       "st r17, [p2, #20]; vldb x9, [p6], m3; vadd.32 x11, x2, x5; vmac dm4, dm1, x3, x10, r8"},
      {{0x7e, 0x30, 0xc6, 0x4a, 0xd7, 0x2a, 0xd9, 0x91, 0x48, 0xed, 0xd4, 0x7c, 0xbb, 0x3f},
       "vlda x7, [p1], #-64; vldb x9, [p6], m3; sub r4, r21, r9; vadd.32 x11, x2, x5; "
       "st r17, [p2, #20]"},
      {{0x09, 0x3a, 0x21, 0x62, 0x00, 0x00, 0x46, 0x02, 0xbc, 0x31, 0x56, 0xea, 0xd4, 0x7c, 0xbb,
        0x3f},
       "vlda x7, [p1], #-64; vldb x9, [p6], m3; st r17, [p2, #20]; jz r30, #4656; "
       "vmac dm4, dm1, x3, x10, r8"},
  };
  for (const auto& [bytes, text] : bundles) {
    CAPTURE(text);
    const std::optional<Bundle> bundle = aie2p().decode(bytes);
    CHECK((bundle ? to_text(*bundle) : "unknown") == text);
    CHECK((bundle && aie2p().pack(bundle->slots) == bundle && bundle->encode() == bytes));
  }
}

TEST_CASE("an AIE2P register overlaps its parts, and what they are part of") {
  constexpr std::pair<std::string_view, std::string_view> overlaps[] = {
      {"r25", "r25 r25:r24"},
      {"dj5", "dj5 d5 d1"},  // The 3D descriptor d1 takes d5 as its second half.
      {"wh3", "wh3 x3 y1 qx3 qy1 ex3 ey1 qex3 qey1"},
      {"el4", "el4 ex4 ey2"},
      {"q2", "q2 qx2 qy1 qex2 qey1"},
      {"cmh4", "bmhl4 bmhh4 cmh4 dm4"},
      {"lf1", "lfl1 lfh1 lf1"},
  };
  for (const auto& [of, expected] : overlaps) {
    const MachineRegister* subject = aie2p().registers().find(of);
    REQUIRE(subject != nullptr);
    std::string names;
    for (const MachineRegister& other : aie2p().registers().all())
      if (subject->overlaps(other)) names.append(names.empty() ? "" : " ").append(other.name);
    CHECK(names == expected);
  }
}

}  // namespace tilesim::aie::encoding
