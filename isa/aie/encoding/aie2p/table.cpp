// AIE2P's encodings. They are facts from Peano and from HRX, which NOTICE credits.
#include "isa/aie/encoding/notation.hpp"

namespace tilesim::aie::encoding {
namespace {

#include "isa/aie/encoding/common_choices.inc"

// Chooses one of a pair of control registers, such as srssign0 and srssign1. That register says
// whether the lanes are signed.
constexpr Choice sign{'S', {{"0", "0"}, {"1", "1"}}};

#include "isa/aie/encoding/aie2p/addresses.inc"
#include "isa/aie/encoding/aie2p/formats.inc"
#include "isa/aie/encoding/aie2p/load.inc"
#include "isa/aie/encoding/aie2p/move.inc"
#include "isa/aie/encoding/aie2p/multiply.inc"
#include "isa/aie/encoding/aie2p/registers.inc"
#include "isa/aie/encoding/aie2p/scalar.inc"
#include "isa/aie/encoding/aie2p/store.inc"

constexpr Family nop[] = {{"nop", "0"}};

constexpr SlotRow slots[] = {
    {Slot::nop, 1, "nop", nop},    {Slot::lda, 20, "nopa", lda}, {Slot::ldb, 17, "nopb", ldb},
    {Slot::st, 20, "nops", st},    {Slot::alu, 20, "nopx", alu}, {Slot::mv, 22, "nopm", mv},
    {Slot::lng, 42, "nopxm", lng}, {Slot::vec, 26, "nopv", vec},
};

}  // namespace

constexpr Table aie2p_table{registers, classes, slots, formats};

}  // namespace tilesim::aie::encoding
