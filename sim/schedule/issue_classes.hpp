#pragma once

#include "sim/schedule/instruction.hpp"

// Slots and latencies of what LLVM's own instructions become. The operation table has the rest.
// They follow the itineraries of Xilinx/llvm-aie.
namespace tilesim::schedule::issue {

namespace slot = aie::slot;

inline constexpr aie::Issue scalar{slot::alu, 1};
inline constexpr aie::Issue add_immediate{slot::alu | slot::mv, 1};
inline constexpr aie::Issue scalar_multiply{slot::alu, 2};
inline constexpr aie::Issue scalar_move{slot::mv, 1};
inline constexpr aie::Issue pointer_add{slot::lda | slot::ldb | slot::st, 1};
inline constexpr aie::Issue load_a{slot::lda, 7};  ///< Of a scalar, or into an accumulator.
inline constexpr aie::Issue vector_load{slot::lda | slot::ldb, 7};
inline constexpr aie::Issue store{slot::st, 1};
inline constexpr aie::Issue narrow_store{slot::lda, 1};
inline constexpr aie::Issue vector_move = aie::Issue{slot::mv, 2}.bypassed();
inline constexpr aie::Issue slow_move{slot::mv, 2};  ///< To a scalar, or to or from an accumulator.
inline constexpr aie::Issue event{slot::alu, 1};
inline constexpr aie::Issue jump = aie::Issue{slot::alu, 1}.holding(slot::mv);
/// A write of a loop register, which must be seven whole bundles ahead of the loop's end.
inline constexpr aie::Issue loop_setup = aie::Issue{slot::alu, 8}.holding(slot::mv);

inline constexpr int delay_slots = 5;

// A narrow store reads its data at stage 7, writes at 11, and keeps other accesses 7 bundles away.
inline constexpr std::uint8_t narrow_store_data_stage = 7;
inline constexpr std::uint8_t narrow_store_memory_stage = 11;
inline constexpr int narrow_store_distance = 7;

/// The smallest part of a register that has a name, and the whole of a register.
constexpr unsigned part_bytes(File file) { return file == File::vector ? 32 : 64; }
constexpr unsigned register_bytes(File file, aie::Architecture target) {
  if (file == File::vector) return 64;
  return target == aie::Architecture::aie2 ? 128 : 256;
}
constexpr unsigned register_count(File file, aie::Architecture target) {
  if (file == File::vector) return 12;
  return target == aie::Architecture::aie2 ? 9 : 5;
}

}  // namespace tilesim::schedule::issue
