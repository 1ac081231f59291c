#pragma once

#include "isa/aie/operation.hpp"

// Slots and latencies of what LLVM's own instructions become. The operation table has the rest.
// They follow the itineraries of Xilinx/llvm-aie, and are the same on both architectures.
namespace tilesim::schedule::issue {

namespace slot = aie::slot;

inline constexpr aie::Issue scalar{slot::alu, 1};
inline constexpr aie::Issue scalar_multiply{slot::alu, 2};
inline constexpr aie::Issue pointer_add{slot::lda | slot::ldb | slot::st, 1};
inline constexpr aie::Issue scalar_load{slot::lda, 7};
inline constexpr aie::Issue vector_load{slot::lda | slot::ldb, 7};
inline constexpr aie::Issue store{slot::st, 1};
inline constexpr aie::Issue narrow_store{slot::lda, 1};
inline constexpr aie::Issue vector_move = aie::Issue{slot::mv, 2}.bypassed();
inline constexpr aie::Issue extract{slot::mv, 2};
inline constexpr aie::Issue event{slot::alu, 1};
inline constexpr aie::Issue jump = aie::Issue{slot::alu, 1}.holding(slot::mv);

inline constexpr unsigned delay_slots = 5;
/// How far a narrow store keeps the next memory access away.
inline constexpr unsigned narrow_store_distance = 7;

}  // namespace tilesim::schedule::issue
