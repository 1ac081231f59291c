// Sparse loads and multiplies. Each is taken to have the latency of its dense form.
// docs/aie/api-complex-sparse.md states the rules.

// clang-format off

// One pop has three results: half a sparse vector's data, a mask with that half's bits replaced, and how many bytes it took.
OPERATION(sparse_fill,     ordered, mixes, on(ldb, 1),  on(lda | ldb, 1), plain, ())
OPERATION(sparse_pop,      loads,   mixes, on(ldb, 7),  on(lda | ldb, 8), plain, (Pointer from, unsigned element_bits))
OPERATION(sparse_pop_rest, loads,   mixes, on(ldb, 7),  on(none, 8),      plain, (Pointer from, unsigned element_bits))
OPERATION(sparse_pop_mask, loads,   mixes, on(none, 7), on(none, 8),      plain, (Pointer from, In earlier, unsigned half))
OPERATION(sparse_pop_size, loads,   mixes, on(none, 0), same,             plain, (Pointer from))

// The FIFO, which had `held` bytes, after an instruction that pops so many halves. A fill pops none.
OPERATION(sparse_held,     loads, mixes, on(none, 0), same, plain, (Pointer from, unsigned held, unsigned halves))
OPERATION(sparse_runs_dry, loads, mixes, on(none, 0), same, plain, (Pointer from, unsigned held, unsigned halves))
// AIE2 has one FIFO. It must be at `from`, unless that is null, and it is then at `to`.
OPERATION(sparse_advance,  ordered, mixes, on(none, 0), absent, check_only, (Pointer from, Pointer to))

// `word` is the control word of the dense multiply of the same types, without its mode.
OPERATION(mul_sparse,      pure, mixes, integer_mac2, integer_mac2p, plain,                                (In a, In data, In mask, unsigned word))
OPERATION(mac_sparse,      pure, mixes, integer_mac2, integer_mac2p, adds | typed_as_acc64 | integer_sum,  (In a, In data, In mask, In first, unsigned word))
OPERATION(addmac_sparse,   pure, mixes, integer_mac2, absent,        adds | integer_sum,                   (In a, In data, In mask, In first, In second, unsigned word))
OPERATION(mul_sparse_bf16, pure, mixes, float_mac2,   absent,        bf16_factors,                         (In a, In data, In mask, unsigned word))
OPERATION(mac_sparse_bf16, pure, mixes, float_mac2,   absent,        bf16_factors | adds | typed_as_acc64, (In a, In data, In mask, In first, unsigned word))

// clang-format on
