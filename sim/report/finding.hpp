#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/source_location.hpp"

namespace tilesim {

enum class Severity { warning, error };

constexpr std::string_view name(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

/// A trap, and what to do about it. All of them are in namespace `trap`.
struct Trap {
  std::string_view id;
  Severity severity;
  std::string_view advice;
};

/// One trap at one source line, however often it sprang.
struct Finding {
  Trap trap;
  SourceLocation place;
  std::uint64_t count = 0;
  std::string message;
};

namespace trap {
using enum Severity;

inline constexpr Trap address_truncation{
    "address-truncation", error,
    "align the pointer, or use aie::load_unaligned_v and aie::store_unaligned_v"};
inline constexpr Trap out_of_bounds{
    "out-of-bounds", error, "check the loop's bounds and strides against the buffer's size"};
inline constexpr Trap read_past_buffer{
    "out-of-bounds", warning, "make sure that the extra lanes are never used, or pad the buffer"};
inline constexpr Trap unwritten_output{
    "unwritten-output", error, "look for a skipped tail, or an output count that is too large"};
inline constexpr Trap stack_overflow{
    "stack-overflow", error, "shrink the locals, or raise --stack and the design's stack size"};
inline constexpr Trap broken_trip_promise{
    "broken-promise", error,
    "weaken the pragma, or guard the loop and keep a plain one for the rest"};
inline constexpr Trap broken_restrict_promise{"broken-promise", error,
                                              "drop restrict from a kernel that runs in place"};
inline constexpr Trap broken_local_restrict{
    "broken-promise", warning, "drop restrict from pointers that may reach the same bytes"};
inline constexpr Trap uninitialised_local{"uninitialised-local", error,
                                          "give it a value first, such as 0 or aie::zeros"};
inline constexpr Trap cycle_limit{"cycle-limit", error,
                                  "if this loop does end, raise --max-cycles"};
inline constexpr Trap assertion_failed{"assertion-failed", error,
                                       "check the arguments; -DNDEBUG turns asserts off"};
inline constexpr Trap undefined_behaviour{
    "undefined-behaviour", error, "the compiler may turn this into anything, so rule it out"};

inline constexpr Trap default_rounding{
    "default-rounding", warning,
    "narrow under a const aie::scoped_mode even(aie::rounding_mode::conv_even), and keep lookups "
    "and integer shifts out of its scope; or pass --rounding if the design sets a mode"};
inline constexpr Trap mode_leak{
    "mode-leak", warning,
    "save the mode with aie::swap_rounding or aie::swap_saturation, and restore it on return"};
inline constexpr Trap inexact_add{
    "inexact-add", warning, "the adder has no guard bit; on AIE2P, take residuals with aie::msc"};
inline constexpr Trap subnormal_conversion{"subnormal-conversion", warning,
                                           "scale the values into the normal range first"};
inline constexpr Trap approximate_function{
    "approximate-function", warning, "allow for its error in the tolerance, or use a polynomial"};
inline constexpr Trap libcall{
    "libcall", warning, "hoist it out of the loop, or use vector or 32-bit integer arithmetic"};
inline constexpr Trap emulated_f32{
    "emulated-f32", warning, "use bfloat16 operands, or split only the f32 one into bf16 limbs"};
inline constexpr Trap assumed_semantics{"assumed-semantics", warning,
                                        "confirm these words on a device before you rely on them"};

// These are known once the code is built, so runs and the static report both raise them.
inline constexpr Trap undefined_macro{"undefined-macro", warning,
                                      "define it with -D, or test it with #ifdef or defined()"};
inline constexpr Trap missing_symbol{
    "bad-linkage", error, "correct the link_with, or give the source its ,object= or ,prefix="};
inline constexpr Trap rival_definitions{"bad-linkage", warning,
                                        "make it static, or give each source a symbol prefix"};
inline constexpr Trap program_memory{"program-memory", warning,
                                     "unroll less, or spread the functions over more cores"};
inline constexpr Trap program_far_too_large{"program-memory", error, program_memory.advice};

// Only the static report raises these.
inline constexpr Trap failed_pragma{
    "ignored-pragma", warning,
    "a full unroll needs a constant trip count; make it one, or unroll by a factor"};
inline constexpr Trap chess_hint{
    "ignored-pragma", warning,
    "Peano reads #pragma clang loop: min_iteration_count(N), unroll_count(N) or unroll(full)"};
inline constexpr Trap not_pipelined{"not-pipelined", warning,
                                    "try the loop's lever; --schedule LINE shows its empty slots"};
inline constexpr Trap broken_constant_promise{"broken-promise", warning,
                                              broken_trip_promise.advice};
inline constexpr Trap stack_over_budget{"stack-overflow", warning, stack_overflow.advice};
}  // namespace trap

}  // namespace tilesim
