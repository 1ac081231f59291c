// Floating point, block floating point, table gathers and FIFO streams.
// docs/aie/float.md states the rules.

// clang-format off

// The float adder reads its accumulators late, so a chain of sums issues every 4 or 3 bundles.
#define ADDER_AIE2(evidence)  on(vec, 6, evidence).reading_accumulator_at(3)
#define ADDER_AIE2P(evidence) on(vec, 6, evidence).reading_accumulator_at(4)

OPERATION(to_bf16,      floating::to_bf16,      reads_modes, lanewise, on(st, 2, silicon).from_acc(), on(st, 2, reported).from_acc())
OPERATION(to_bf16_limb, floating::to_bf16_limb, reads_modes, lanewise, on(st, 2, silicon).from_acc(), on(st, 2, reported).from_acc())
OPERATION(from_bf16,    floating::from_bf16,    pure,        lanewise, on(mv, 2, silicon).to_acc(), on(mv, 2, reported).to_acc())
OPERATION(floor_bf16,   floating::floor_bf16,   pure,        lanewise, on(st, 2, silicon), on(st, 2, vendor_source))
OPERATION(fix_to_float, floating::fix_to_float, pure,        mixes,    absent,             on(alu, 2, assumed))
OPERATION(float_to_fix, floating::float_to_fix, pure,        mixes,    absent,             on(alu, 2, assumed))

OPERATION(add_f,       floating::add,       pure, lanewise, ADDER_AIE2(reported), ADDER_AIE2P(reported))
OPERATION(sub_f,       floating::sub,       pure, lanewise, ADDER_AIE2(reported), ADDER_AIE2P(reported))
OPERATION(add_f_quiet, floating::add_quiet, pure, lanewise, ADDER_AIE2(reported), ADDER_AIE2P(reported))
OPERATION(sub_f_quiet, floating::sub_quiet, pure, lanewise, ADDER_AIE2(reported), ADDER_AIE2P(reported))
OPERATION(add_f_conf,  floating::add_conf,  pure, lanewise, ADDER_AIE2(reported), ADDER_AIE2P(reported))
OPERATION(neg_f,       floating::neg,       pure, lanewise, ADDER_AIE2(assumed),  ADDER_AIE2P(assumed))

OPERATION(mul_bf16,           floating::mul,           pure, lanewise, ADDER_AIE2(silicon),       ADDER_AIE2P(reported))
OPERATION(mac_bf16,           floating::mac,           pure, lanewise, ADDER_AIE2(silicon),       ADDER_AIE2P(reported))
OPERATION(addmac_bf16,        floating::addmac,        pure, lanewise, ADDER_AIE2(vendor_source), ADDER_AIE2P(assumed))
OPERATION(matrix_mul_bf16,    floating::matrix_mul,    pure, mixes,    ADDER_AIE2(silicon),       absent)
OPERATION(matrix_mac_bf16,    floating::matrix_mac,    pure, mixes,    ADDER_AIE2(silicon),       absent)
OPERATION(matrix_addmac_bf16, floating::matrix_addmac, pure, mixes,    ADDER_AIE2(vendor_source), absent)

OPERATION(to_bfp16,                floating::block_mantissas,   reads_modes, mixes, absent, on(st, 4, reported).from_acc())
OPERATION(to_bfp16_exponents,      floating::block_exponents,   reads_modes, mixes, absent, on(none, 4, reported).from_acc())
OPERATION(regroup_bfp16,           floating::regroup_mantissas, reads_modes, mixes, absent, on(st, 4, assumed))
OPERATION(regroup_bfp16_exponents, floating::regroup_exponents, reads_modes, mixes, absent, on(none, 4, assumed))
OPERATION(shuffle_exponents,       floating::shuffle_exponents, pure,        moves, absent, on(none, 2, vendor_source))
OPERATION(mul_bfp16,               floating::block_mul,         pure,        mixes, absent, ADDER_AIE2P(reported))
OPERATION(mac_bfp16,               floating::block_mac,         pure,        mixes, absent, ADDER_AIE2P(reported))
OPERATION(addmac_bfp16,            floating::block_addmac,      pure,        mixes, absent, ADDER_AIE2P(assumed))

OPERATION(exp2_bf16, floating::exp2,    pure, lanewise, absent, on(mv, 2, reported).from_acc())
OPERATION(tanh_bf16, floating::tanh,    pure, lanewise, absent, on(mv, 2, assumed).from_acc())
OPERATION(inv_f,     floating::inv,     pure, mixes,    absent, on(alu, 4, assumed))
OPERATION(invsqrt_f, floating::invsqrt, pure, mixes,    absent, on(alu, 4, assumed))
OPERATION(sqrt_f,    floating::sqrt,    pure, mixes,    absent, on(alu, 4, assumed))

// It borrows load unit A, and the port through which stores read a vector.
OPERATION(gather, floating::gather, gathers, mixes, on(ldb, 7, vendor_source).holding(lda | st), on(ldb, 7, reported).holding(lda | st))

OPERATION(fifo_fill,              floating::fifo_fill,              pure,   mixes, absent, on(lda | ldb, 1, assumed))
OPERATION(fifo_pop,               floating::fifo_pop,               loads,  mixes, absent, on(lda | ldb, 8, reported))
OPERATION(fifo_pop_exponents,     floating::fifo_pop_exponents,     loads,  mixes, absent, on(none, 8, reported))
OPERATION(fifo_held_after_pop,    floating::fifo_held_after_pop,    pure,   mixes, absent, on(none, 1, assumed))
OPERATION(fifo_pop_window,        floating::fifo_pop_window,        loads,  mixes, absent, on(ldb, 8, assumed))
OPERATION(fifo_held_after_window, floating::fifo_held_after_window, pure,   mixes, absent, on(none, 1, assumed))
OPERATION(fifo_pop_part_window,   not_modelled,                     loads,  mixes, absent, on(ldb, 8, assumed))
OPERATION(fifo_push,              floating::fifo_push,              stores, mixes, absent, on(st, 1, reported))
OPERATION(fifo_held_after_push,   floating::fifo_held_after_push,   pure,   mixes, absent, on(none, 1, assumed))
OPERATION(fifo_flush,             floating::fifo_flush,             stores, mixes, absent, on(st, 1, assumed))

OPERATION(assume_complex_order, floating::assume_complex_order, ordered, mixes, on(none, 0, assumed), absent)

#undef ADDER_AIE2
#undef ADDER_AIE2P

// clang-format on
