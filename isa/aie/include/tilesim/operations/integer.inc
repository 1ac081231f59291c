// clang-format off

// Mode registers.
OPERATION(get_rounding,   get_rounding,   reads_modes, mixes, on(mv, 1, vendor_source), on(mv, 1, vendor_source))
OPERATION(set_rounding,   set_rounding,   ordered,     mixes, on(mv, 1, silicon),       on(mv, 1, reported))
OPERATION(get_saturation, get_saturation, reads_modes, mixes, on(mv, 1, vendor_source), on(mv, 1, vendor_source))
OPERATION(set_saturation, set_saturation, ordered,     mixes, on(mv, 1, silicon),       on(mv, 1, vendor_source))

// Changes of width. An unpack reads and writes at stage 7, so it lengthens a chain by one.
OPERATION(srs,     srs,    reads_modes, lanewise, on(st, 4, silicon).from_acc(),       on(st, 4, vendor_source).from_acc())
OPERATION(ups,     ups,    reads_modes, lanewise, on(mv, 3, silicon).to_acc(),       on(mv, 3, vendor_source).to_acc())
OPERATION(pack,    pack,   reads_modes, lanewise, on(st, 2, silicon),       on(st, 2, vendor_source))
OPERATION(pack4,   pack4,  reads_modes, mixes,    on(st, 2, vendor_source), on(st, 2, vendor_source))
OPERATION(unpack,  unpack, pure,        lanewise, on(ldb, 1, reported),     on(ldb, 1, reported))
OPERATION(unpack4, unpack4, pure,       mixes,    on(ldb, 1, reported),     on(ldb, 1, reported))

// Moves between lanes.
OPERATION(shuffle,       shuffle,       pure, moves, on(mv, 2, vendor_source).bypassed(), on(mv, 2, reported).bypassed())
OPERATION(shift_bytes,   shift_bytes,   pure, moves, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(shift_quietly, shift_quietly, pure, moves, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(select,        select,        pure, moves, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(broadcast_128, broadcast_128, pure, moves, absent,                              on(mv, 2, reported).bypassed())

// The vector adder. The `_too` rows are the masks that come with another result.
OPERATION(add_or_sub, add_or_sub,     pure, lanewise, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(abs,        absolute,       pure, lanewise, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(bneg,       complement,     pure, lanewise, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(min,        minimum,        pure, lanewise, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(max,        maximum,        pure, lanewise, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(maxdiff,    excess,         pure, lanewise, on(mv, 2, vendor_source).bypassed(), on(mv, 2, vendor_source).bypassed())
OPERATION(lt,         less,           pure, mixes,    on(mv, 2, vendor_source),            on(mv, 2, vendor_source))
OPERATION(ge,         not_less,       pure, mixes,    on(mv, 2, vendor_source),            on(mv, 2, vendor_source))
OPERATION(eqz,        is_zero,        pure, mixes,    on(mv, 2, vendor_source),            on(mv, 2, vendor_source))
OPERATION(lt_too,     less,           pure, mixes,    on(none, 2, vendor_source),          on(none, 2, vendor_source))
OPERATION(ge_too,     not_less,       pure, mixes,    on(none, 2, vendor_source),          on(none, 2, vendor_source))
OPERATION(min_bf16,   minimum_bf16,   pure, lanewise, on(mv, 2, reported).bypassed(),      on(mv, 2, vendor_source).bypassed())
OPERATION(max_bf16,   maximum_bf16,   pure, lanewise, on(mv, 2, reported).bypassed(),      on(mv, 2, vendor_source).bypassed())
OPERATION(lt_bf16,    less_bf16,      pure, mixes,    on(mv, 2, reported),                 on(mv, 2, vendor_source))
OPERATION(ge_bf16,    at_least_bf16,  pure, mixes,    on(mv, 2, reported),                 on(mv, 2, vendor_source))
OPERATION(lt_bf16_too, less_bf16,     pure, mixes,    on(none, 2, reported),               on(none, 2, vendor_source))
OPERATION(ge_bf16_too, at_least_bf16, pure, mixes,    on(none, 2, reported),               on(none, 2, vendor_source))

// The multiplier, with no, one or two accumulators, and its adder alone.
OPERATION(mul,     multiply,            pure, mixes,    on(vec, 5, silicon).reading_accumulator_at(3).bypassed(),       on(vec, 6, vendor_source).reading_accumulator_at(4).bypassed())
OPERATION(mac,     multiply_add,        pure, mixes,    on(vec, 5, vendor_source).reading_accumulator_at(3).bypassed(), on(vec, 6, vendor_source).reading_accumulator_at(4).bypassed())
OPERATION(addmac,  multiply_add_two,    pure, mixes,    on(vec, 5, vendor_source).reading_accumulator_at(3).bypassed(), on(vec, 6, vendor_source).reading_accumulator_at(4).bypassed())
OPERATION(add_acc, add_accumulators,    pure, lanewise, on(vec, 5, vendor_source).reading_accumulator_at(3).bypassed(), on(vec, 6, vendor_source).reading_accumulator_at(4).bypassed())

// 2-D and 3-D addressing. The pointer add that takes the step is the instruction.
OPERATION(step_2d,  step_2d,  pure, mixes, on(none, 0, vendor_source), on(none, 0, vendor_source))
OPERATION(step_3d,  step_3d,  pure, mixes, on(none, 0, vendor_source), on(none, 0, vendor_source))
OPERATION(count_2d, count_2d, pure, mixes, on(none, 1, vendor_source), on(none, 1, vendor_source))
OPERATION(count_3d, count_3d, pure, mixes, on(none, 1, vendor_source), on(none, 1, vendor_source))

// The pieces of an unaligned access.
OPERATION(load_granule,  load_granule,  loads,   mixes, on(lda | ldb, 7, vendor_source), on(lda | ldb, 7, reported))
OPERATION(store_granule, store_granule, stores,  mixes, on(st, 1, vendor_source),        on(st, 1, reported))
OPERATION(mean_to_read,  mean_to_read,  ordered, mixes, on(none, 0, vendor_source),      on(none, 0, vendor_source))
OPERATION(mean_to_write, mean_to_write, ordered, mixes, on(none, 0, vendor_source),      on(none, 0, vendor_source))

OPERATION(schedule_barrier, do_nothing, ordered, mixes, on(none, 0, vendor_source), on(none, 0, vendor_source))

// What tilesim::unmodelled issues for an intrinsic with no row of its own.
OPERATION(unmodelled_value,  not_modelled, pure,    mixes, on(mv, 2, assumed), on(mv, 2, assumed))
OPERATION(unmodelled_effect, not_modelled, ordered, mixes, on(mv, 2, assumed), on(mv, 2, assumed))

// These reach past one core and its data memory.
OPERATION(get_cascade,       not_modelled, ordered, mixes, on(lda, 7, assumed), on(lda, 7, assumed))
OPERATION(expand_cascade,    not_modelled, ordered, mixes, absent,              on(lda, 7, assumed))
OPERATION(put_cascade,       not_modelled, ordered, mixes, on(st, 1, assumed),  on(st, 1, assumed))
OPERATION(get_stream,        not_modelled, ordered, mixes, on(lda, 7, assumed), on(lda, 7, assumed))
OPERATION(put_stream,        not_modelled, ordered, mixes, on(st, 1, assumed),  on(st, 1, assumed))
OPERATION(try_put_stream,    not_modelled, ordered, mixes, on(st, 1, assumed),  on(st, 1, assumed))
OPERATION(acquire_lock,      not_modelled, ordered, mixes, on(alu, 4, assumed), on(alu, 4, assumed))
OPERATION(release_lock,      not_modelled, ordered, mixes, on(alu, 4, assumed), on(alu, 4, assumed))
OPERATION(read_tile_memory,  not_modelled, ordered, mixes, on(lda, 7, assumed), on(lda, 7, assumed))
OPERATION(write_tile_memory, not_modelled, ordered, mixes, on(st, 1, assumed),  on(st, 1, assumed))
OPERATION(get_cycles,        not_modelled, ordered, mixes, on(mv, 1, assumed),  on(mv, 1, assumed))
OPERATION(get_coreid,        not_modelled, ordered, mixes, on(mv, 1, assumed),  on(mv, 1, assumed))
OPERATION(get_status,        not_modelled, ordered, mixes, on(mv, 1, assumed),  on(mv, 1, assumed))
OPERATION(set_status,        not_modelled, ordered, mixes, on(mv, 1, assumed),  on(mv, 1, assumed))
OPERATION(halt_core,         not_modelled, ordered, mixes, on(alu, 1, assumed), on(alu, 1, assumed))
