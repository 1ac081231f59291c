// AIE2's stages. They are facts from Peano, which NOTICE credits.
#include "isa/aie/encoding/itinerary.hpp"

namespace tilesim::aie::encoding {
namespace {

using enum Bypass;

// clang-format off
constexpr Itinerary rows[] = {
  {.outlines = "vlda.ups.*",                 .result = 9, .flags = 8, .memory = 5, .shift = 7, .modes = 8, .except = {{"crupssign", 7}}},
  {.outlines = "vldb.sparse.*|vldb.compr.*", .result = 7, .flags = 6, .memory = 5, .modes = 6},
  {.outlines = "vst.srs.*",                  .flags = 3, .memory = 7},
  {.outlines = "vst.conv.*",                 .memory = 7},
  {.outlines = "vups.*",                     .result = 3, .flags = 1},
  {.outlines = "vsrs.*|vsrsm.*",             .result = 4, .flags = 3},

  // The vec slot. Floats take a stage more, and have no bypass.
  {.outlines = "v*.f|vclr bm*",              .result = 6, .flags = 7, .accumulator = 3},
  {.outlines = "vmov.d",                     .result = 5, .accumulator = 3, .gives = accumulate},
  {.outlines = "v*mul|v*mac|v*msc|vadd|vsub|vneg|vnegadd|vnegsub|vclr",
                                             .result = 5, .accumulator = 3, .gives = accumulate, .takes = accumulate},
#include "isa/aie/encoding/common_itineraries.inc"
};
// clang-format on

}  // namespace

const std::span<const Itinerary> aie2_itineraries = rows;

}  // namespace tilesim::aie::encoding
