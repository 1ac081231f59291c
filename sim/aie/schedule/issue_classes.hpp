#pragma once

#include "sim/aie/schedule/instruction.hpp"

// Slots and latencies of what LLVM's own instructions become. The operation table has the rest.
// They follow the itineraries of Xilinx/llvm-aie.
namespace tilesim::schedule::issue {

namespace slot = aie::slot;
using aie::vector_move;

inline constexpr aie::Issue scalar{slot::alu, 1};
inline constexpr aie::Issue scalar_copy{slot::alu | slot::mv, 1};
inline constexpr aie::Issue scalar_multiply{slot::alu, 2};
/// AIE2P's multiply-add reads its sum a stage late.
inline constexpr aie::Issue scalar_mac{slot::alu, 2, 2};
inline constexpr aie::Issue scalar_move{slot::mv, 1};
inline constexpr aie::Issue scalar_constant{slot::lda | slot::alu | slot::mv, 1};
inline constexpr aie::Issue clear_accumulator{slot::vec, 5};
inline constexpr aie::Issue pointer_add{slot::lda | slot::ldb | slot::st, 1};
inline constexpr aie::Issue load_a{slot::lda, 7};  ///< Of a scalar, or into an accumulator.
inline constexpr aie::Issue vector_load{slot::lda | slot::ldb, 7};
inline constexpr aie::Issue store{slot::st, 1};
inline constexpr aie::Issue narrow_store{slot::lda, 1};
/// To a scalar, to or from an accumulator, or from a vector's high half.
inline constexpr aie::Issue slow_move{slot::mv, 2};
inline constexpr aie::Issue event{slot::alu, 1};
inline constexpr aie::Issue jump = aie::Issue{slot::alu, 1}.holding(slot::mv);
/// A write of a loop register, which must be seven whole bundles ahead of the loop's end.
inline constexpr aie::Issue loop_setup = aie::Issue{slot::alu, 8}.holding(slot::mv);

/// Into a pointer or an index register.
constexpr aie::Issue address_move(aie::Architecture target) {
  return {target == aie::Architecture::aie2 ? slot::mv : aie::Slots{slot::mv | slot::st}, 1};
}

/// A scalar add or subtract that saturates: with a sign, as a public object shows, and without.
inline constexpr unsigned signed_saturation_length = 8, unsigned_saturation_length = 3;

inline constexpr int delay_slots = 5;
/// When a store that is fused with a narrowing writes memory.
inline constexpr std::uint8_t aie2_narrowing_store_stage = 7;

// A narrow store reads its data at stage 7, writes at 11, and keeps other accesses 7 bundles away.
inline constexpr std::uint8_t narrow_store_data_stage = 7;
inline constexpr std::uint8_t narrow_store_memory_stage = 11;
inline constexpr int narrow_store_distance = 7;

inline constexpr unsigned pointer_registers = 8;

struct RegisterFile {
  unsigned count;
  unsigned bytes;       ///< Of a whole register.
  unsigned part_bytes;  ///< Of the smallest part of one that has a name.
};

constexpr RegisterFile registers(File file, aie::Architecture target) {
  switch (file) {
    case File::none:
    case File::scalar: return {32, 4, 4};
    case File::pointer:
    case File::index: return {pointer_registers, 4, 4};
    case File::vector: return {12, 64, 32};
    case File::load_fifo: return {2, 128, 128};
    case File::store_fifo: return {1, 128, 128};
    case File::accumulator: break;
  }
  return target == aie::Architecture::aie2 ? RegisterFile{9, 128, 64} : RegisterFile{5, 256, 64};
}

}  // namespace tilesim::schedule::issue
