#pragma once

#include "sim/aie/design/lower/sequence.hpp"

// What mlir-aie refuses in a sequence, though the array could have done it.
namespace tilesim::design {

/// Checks what holds whatever the arguments are, and so in branches that no dispatch takes too.
/// Returns the dynamic operations: those with an operand that depends on a scalar of `arguments`.
std::set<const Op*> verify_sequence(const Op& sequence,
                                    std::span<const SequenceParameter> arguments);

/// Gives the callee's parameters the values of `call`, which must have their very types.
void bind_arguments(const Op& call, const Scope& caller_scope, const Op& callee,
                    Scope& callee_scope);

void check_burst_length(const Op& op, TileId tile, const Design& design);
/// Of an `aiex.npu.dma_memcpy_nd`, before it is split.
void check_copy(const Transfer& copy, bool is_dynamic);
/// Of a task's descriptor whose operands are all known when aiecc runs.
void check_descriptor(const Transfer& transfer);

}  // namespace tilesim::design
