#pragma once

namespace tilesim::models::ame {

/// Every figure is an assumption, since no AME hardware exists to measure. Times are in cycles.
/// A latency runs from an instruction's issue to that of the first that can use its result.
struct Timing {
  struct Hart {
    unsigned load_latency = 2;
    unsigned multiply_latency = 3;
    unsigned float_latency = 4;
    unsigned divide_latency = 20;  ///< The divider takes one division or root at a time.
    unsigned jump_penalty = 1;     ///< After a jump, a taken branch or a trap.
  } hart;

  struct Cache {
    unsigned bytes = 32 << 10;
    unsigned ways = 4;
    unsigned line_bytes = 64;
  } cache;

  struct Matrix {
    unsigned queue_depth = 16;  ///< Instructions in flight.
    unsigned array_rows = 16, array_columns = 16;
    unsigned cell_bits = 32;     ///< Of each operand, that a cell multiplies in a cycle.
    unsigned array_latency = 8;  ///< From a multiply's last cycle to its result.
    unsigned lane_bits = 512;    ///< Of the operands of all other instructions, in a cycle.
    unsigned lane_latency = 2;
    unsigned math_slowdown = 4;  ///< Of roots, reciprocals and transcendental functions.
  } matrix;

  struct Memory {
    unsigned latency = 20;
    unsigned bytes_per_cycle = 64;
  } memory;
};

}  // namespace tilesim::models::ame
