// AIE2P's stages. They are facts from Peano and from HRX, which NOTICE credits.
#include "isa/aie/encoding/itinerary.hpp"

namespace tilesim::aie::encoding {
namespace {

using enum Bypass;

// clang-format off
constexpr Itinerary rows[] = {
  {.outlines = "mac|msc",                  .result = 2, .accumulator = 2},
  {.outlines = "inv|invsqrt|sqrt",         .result = 4, .shift = 4, .except = {{"s2", 1}}},
  {.outlines = "mov r, r.f*",              .result = 2},
  {.outlines = "mov e?, *|mov r, e?",      .result = 2, .gives = move, .takes = move},
  {.outlines = "lda.tm|st.tm",             .result = 7, .memory = 4},

  {.outlines = "vlda.ups.*",               .result = 9, .memory = 5, .shift = 7, .modes = 8, .except = {{"crsat", 7}}},
  {.outlines = "vst.srs.*",                .flags = 4, .memory = 7},
  {.outlines = "vups.*",                   .result = 3, .modes = 2, .except = {{"crsat", 1}}},
  {.outlines = "vsrs.*",                   .result = 4},
  {.outlines = "vconv.bfp16*",             .result = 4, .flags = 3, .modes = 2},
  {.outlines = "vmov q*x, *",              .result = 2},

  // The FIFOs. Their pointers and positions move at once.
  {.outlines = "vld?.fill*|vld?.pop*",     .result = 8, .scalar_result = 1, .flags = 3, .fifo = 7, .memory = 5},
  {.outlines = "vst.push.*.conv.*|vst.flush.512.conv",
                                           .flags = 2, .fifo = 4, .memory = 8, .except = {{"crrnd", 2}}},
  {.outlines = "vst.push.*|vst.flush.*",   .flags = 2, .fifo = 2, .memory = 6},

  // The vec slot. A float result has no bypass.
  {.outlines = "v*.f *scd*",               .result = 6, .scalar_result = 2, .flags = 7, .accumulator = 4,
                                           .except = {{"r31", 2}, {"crscden", 2}}, .takes = accumulate},
  {.outlines = "vadd* *scd*|vsub *scd*",   .result = 6, .scalar_result = 2, .accumulator = 4,
                                           .except = {{"r31", 2}, {"crscden", 2}}, .gives = accumulate, .takes = accumulate},
  {.outlines = "v*.f",                     .result = 6, .flags = 7, .accumulator = 4, .takes = accumulate},
  {.outlines = "v*mul|v*mac|v*msc|vadd|vsub|vneg|vclr|vmov.d",
                                           .result = 6, .flags = 2, .accumulator = 4, .gives = accumulate, .takes = accumulate},
#include "isa/aie/encoding/common_itineraries.inc"
};
// clang-format on

}  // namespace

const std::span<const Itinerary> aie2p_itineraries = rows;

}  // namespace tilesim::aie::encoding
