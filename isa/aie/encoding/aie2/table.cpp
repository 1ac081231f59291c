// AIE2's encodings. They are facts from Peano, which NOTICE credits.
#include "isa/aie/encoding/notation.hpp"

namespace tilesim::aie::encoding {
namespace {

#include "isa/aie/encoding/common_choices.inc"

#include "isa/aie/encoding/aie2/formats.inc"
#include "isa/aie/encoding/aie2/memory.inc"
#include "isa/aie/encoding/aie2/move.inc"
#include "isa/aie/encoding/aie2/multiply.inc"
#include "isa/aie/encoding/aie2/registers.inc"
#include "isa/aie/encoding/aie2/scalar.inc"

constexpr Family nop[] = {{"nop", "0"}};

constexpr SlotRow slots[] = {
    {Slot::nop, 1, "nop", nop},    {Slot::lda, 21, "nopa", lda}, {Slot::ldb, 16, "nopb", ldb},
    {Slot::st, 21, "nops", st},    {Slot::alu, 20, "nopx", alu}, {Slot::mv, 22, "nopm", mv},
    {Slot::lng, 42, "nopxm", lng}, {Slot::vec, 26, "nopv", vec},
};

}  // namespace

constexpr Table aie2_table{registers, classes, slots, formats};

}  // namespace tilesim::aie::encoding
