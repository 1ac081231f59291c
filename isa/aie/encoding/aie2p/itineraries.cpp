// The stages of Xilinx/llvm-aie's itineraries.
#include "isa/aie/encoding/itinerary.hpp"

namespace tilesim::aie::encoding {
namespace {

using enum Bypass;

// clang-format off
constexpr Itinerary rows[] = {
  {.outlines = "mul",                  .result = 2},
  {.outlines = "jl",                   .result = 4},
  {.outlines = "acq*|rel*",            .modes = 4},
  {.outlines = "lda*|vlda*|vldb*",     .result = 7, .memory = 5},
  {.outlines = "st*|vst*",             .memory = 5},
  {.outlines = "vadd.*|vsub.*|vmov",   .result = 2, .gives = move, .takes = move},
};
// clang-format on

}  // namespace

const std::span<const Itinerary> aie2p_itineraries = rows;

}  // namespace tilesim::aie::encoding
