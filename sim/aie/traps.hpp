#pragma once

#include <array>

#include "sim/report/traps.hpp"

// The traps of AIE kernels.
namespace tilesim::trap {

inline constexpr Trap address_truncation{
    "address-truncation", error,
    "align the pointer, or use aie::load_unaligned_v and aie::store_unaligned_v"};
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
inline constexpr Trap stalled_sum{
    "stalled-sum", warning,
    "keep the sum in an accfloat accumulator or a float, and narrow it once at the end"};
inline constexpr Trap rounded_index{
    "rounded-index", warning,
    "fetch under floor: set another rounding mode only around the narrowings that need it"};
inline constexpr Trap undefined_lanes{
    "undefined-lanes", warning, "start from aie::zeros, or store only the lanes that are set"};

// Each call that raises one of these brings its own advice.
inline constexpr Trap ignored_shift{"ignored-shift", warning, ""};
inline constexpr Trap wrapped_integer{"wrapped-integer", warning, ""};
inline constexpr Trap vendor_quirk{"vendor-quirk", warning, ""};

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

// Only machine code raises these.
inline constexpr Trap unknown_bundle{
    "unknown-bundle", error, "check the target, each jump's address, and that the code returns"};
inline constexpr Trap write_conflict{
    "write-conflict", error, "move one of the two by a bundle, or give it another register"};
inline constexpr Trap misaligned_jump{
    "misaligned-jump", error,
    "put .p2align 4 before the label, and pad a call's delay slots to it"};
inline constexpr Trap truncated_immediate{"truncated-immediate", error,
                                          "use movxm, which takes 32 bits"};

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
/// What a surprise marker may raise.
inline constexpr std::array surprises{&rounded_index, &ignored_shift,   &wrapped_integer,
                                      &vendor_quirk,  &undefined_lanes, &assumed_semantics};

}  // namespace tilesim::trap
