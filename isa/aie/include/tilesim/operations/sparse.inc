// Sparse loads and multiplies. Each is taken to have the latency of its dense form.
// clang-format off

OPERATION(sparse_fill,     do_nothing,       ordered, mixes, on(ldb, 1, assumed),        on(lda | ldb, 1, assumed))
OPERATION(sparse_pop,      sparse::pop,      loads,   mixes, on(ldb, 7, vendor_source),  on(lda | ldb, 8, assumed))
OPERATION(sparse_pop_rest, sparse::pop,      loads,   mixes, on(ldb, 7, vendor_source),  on(none, 8, assumed))
OPERATION(sparse_pop_mask, sparse::pop_mask, loads,   mixes, on(none, 7, vendor_source), on(none, 8, assumed))
OPERATION(sparse_pop_size, sparse::pop_size, loads,   mixes, on(none, 0, vendor_source), on(none, 0, assumed))

OPERATION(mul_sparse,      sparse::mul,      pure, mixes, on(vec, 5, vendor_source).reading_accumulator_at(3).bypassed(), on(vec, 6, assumed).reading_accumulator_at(4).bypassed())
OPERATION(mac_sparse,      sparse::mac,      pure, mixes, on(vec, 5, vendor_source).reading_accumulator_at(3).bypassed(), on(vec, 6, assumed).reading_accumulator_at(4).bypassed())
OPERATION(addmac_sparse,   sparse::addmac,   pure, mixes, on(vec, 5, vendor_source).reading_accumulator_at(3).bypassed(), absent)
OPERATION(mul_sparse_bf16, sparse::mul_bf16, pure, mixes, on(vec, 6, assumed).reading_accumulator_at(3),                  absent)
OPERATION(mac_sparse_bf16, sparse::mac_bf16, pure, mixes, on(vec, 6, assumed).reading_accumulator_at(3),                  absent)
// clang-format on
