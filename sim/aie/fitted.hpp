// The constants of a core's cycle model that neither Peano's source nor AMD's manuals give. A
// fitted one was chosen so that predictions meet measurements, and an assumed one rests on none.
// Every other constant stands where it is used, with its source.
//
// The measurements are Xilinx/mlir-aie's, from its nightly run and its guides. DMAs and streams
// have their own table in models/aie/device.hpp, whose sources docs/aie/designs.md gives.
#pragma once

#include <cstdint>
#include <string_view>

#include "isa/aie/operation.hpp"

namespace tilesim::fitted {

/// The pipeline stage at which AIE2P writes memory in a store that is fused with a narrowing. Its
/// bf16 `add` has an II of 12, and takes 390 cycles for 32 trips. With AIE2's stage it would be 14.
inline constexpr std::uint8_t aie2p_narrowing_store_stage = 5;

/// Whether Peano's high price for a wide load, which stops unrolling, spares loads from locals.
/// AIE2's `conv2dk1` takes 801 cycles. Unless its loops over accumulators unroll, it takes 11,000.
inline constexpr bool local_loads_are_cheap = true;

/// Whether the first pipeliner counts a value's own latency into the next trip. LLVM's source gives
/// it one cycle, but with that AIE2's `conv2dk1`, which takes 801 cycles, spills and takes 1,070.
inline constexpr bool phis_keep_latency = true;

/// How far Peano's cycles may lie from ours, as shares. They were chosen so that nine in ten of the
/// ranges in docs/aie/cycles.csv hold the device's figure.
inline constexpr double bound_loop_margin = 0.08;      ///< At a hard bound. Half of it holds below.
inline constexpr double serial_loop_margin = 0.08;     ///< Where trips cannot overlap.
inline constexpr double open_loop_margin = 0.25;       ///< Where they can.
inline constexpr double spilling_loop_margin = 0.3;    ///< Where registers run out.
inline constexpr double straight_code_margin = 0.095;  ///< Outside loops, and in runtime routines.

/// The least predicted gain that is taken to be real. Of the pairs of one kernel's versions in
/// docs/aie/cycles.csv, devices bear out 116 of 120 such gains, and 33 of 44 smaller ones.
inline constexpr double sure_gain = 0.1;

}  // namespace tilesim::fitted

namespace tilesim::assumed {

/// Whether the loads of a loop's next trip may pass a gather, which no access of its own trip may.
inline constexpr bool next_trip_passes_gathers = true;

/// The scalar instructions that divide by a constant, with shifts or a multiply.
inline constexpr unsigned unsigned_divide_length = 3, signed_divide_length = 4,
                          remainder_length = 5;

/// A switch is a chain of tests, of which one in this many runs.
inline constexpr unsigned switch_cases_per_test = 2;

/// The bytes of a bundle, by how many slots it fills. A slot takes about 21 bits and the format 4
/// to 8 more, in steps of 2 bytes up to 16.
inline constexpr unsigned bundle_bytes[] = {2, 4, 6, 10, 12, 14, 16};

/// A figure for each runtime routine that has `fragment` in its name. The first that matches holds.
struct RoutineFigure {
  std::string_view fragment;
  std::uint32_t value;
};

/// The cycles inside one call. The first line is the median of each routine's machine code, from
/// the newest public build, run here on seeded operands. The rest are assumed: the length of the
/// usual path, where every branch has five delay slots. The last is for printf, and for libm.
inline constexpr RoutineFigure routine_cycles[] = {
    {"mulsf", 104},
    {"divsf", 310},
    {"addsf", 170},
    {"subsf", 176},
    {"tsf2", 19},
    {"esf2", 19},
    {"qsf2", 19},
    {"sisf", 40},
    {"sfsi", 27},
    {"muldi", 20},
    {"udivsi", 35},
    {"divsi", 39},
    {"mem", 17},
    // Assumed.
    {"divdf", 700},
    {"muldf", 220},
    {"adddf", 180},
    {"subdf", 180},
    {"divdi", 600},
    {"moddi", 600},
    {"modsi", 39},
    {"__", 45},
    {"str", 20},
    {"fmin", 60},
    {"fmax", 60},
    {"floor", 60},
    {"ceil", 60},
    {"round", 60},
    {"trunc", 60},
    {"rint", 60},
    {"abs", 10},
    {"sqrt", 400},
    {"32_div", 310},
    {"32_mul", 104},
    {"float32", 45},
    {"", 1500},
};

/// What the byte loops of memcpy and its like add to that.
inline constexpr std::uint32_t routine_cycles_per_byte = 8;

/// The stack frames, each of the least size, of a routine and those that it calls.
/// Xilinx/mlir-air#1354 reports one for a float multiply, and two for a divide. memcpy's and
/// memset's machine code takes one. Of the rest, one
/// that calls another or works on doubles takes one, and libm's take two.
inline constexpr RoutineFigure routine_frames[] = {
    {"divsf", 2}, {"divdf", 2}, {"divdi", 2}, {"moddi", 2}, {"mulsf", 1}, {"df3", 1}, {"__", 0},
    {"mem", 1},   {"str", 0},   {"abs", 0},   {"abort", 0}, {"print", 0}, {"put", 0}, {"", 2},
};

}  // namespace tilesim::assumed
