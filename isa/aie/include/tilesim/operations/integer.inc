// Integer arithmetic, data movement, and all that lies beyond the core. docs/aie/integer.md states the rules.
// A mask has one bit for each lane, from bit 0.

// clang-format off

// Mode registers.
OPERATION(get_rounding,   reads_modes, mixes, on(mv, 1), same, plain, ())
OPERATION(set_rounding,   ordered,     mixes, on(mv, 1), same, plain, (unsigned code))
OPERATION(copy_rounding,  ordered,     mixes, on(mv, 1), same, plain, (unsigned code))
OPERATION(get_saturation, reads_modes, mixes, on(mv, 1), same, plain, ())
OPERATION(set_saturation, ordered,     mixes, on(mv, 1), same, plain, (unsigned code))

// Changes of width. An unpack reads and writes at stage 7, so it lengthens a chain by one.
OPERATION(srs,     reads_modes, lanewise, on(st, 4),                    same, from_acc | saturates | fuses_with_store, (In accumulator, int shift, bool is_signed))
OPERATION(ups,     reads_modes, lanewise, on(mv, 3).with_load(lda, 9),  same, to_acc,                                  (In vector, int shift, bool is_signed))
OPERATION(pack,    reads_modes, lanewise, on(st, 2),                    same, saturates | fuses_with_store,            (In vector, bool is_signed))
OPERATION(pack4,   reads_modes, mixes,    on(st, 2),                    same, saturates | fuses_with_store,            (In vector, bool is_signed))
OPERATION(unpack,  pure,        lanewise, on(ldb, 1).with_load(ldb, 7), same, plain,                                   (In vector, bool is_signed))
OPERATION(unpack4, pure,        mixes,    on(ldb, 1).with_load(ldb, 7), same, plain,                                   (In vector, bool is_signed))

// Moves between lanes. shift_quietly is for the API, which never uses bytes from past both operands.
OPERATION(shuffle,       pure, moves, vector_move, same,        typed_as_words | shuffles, (In a, In b, unsigned mode))
OPERATION(shift_bytes,   pure, moves, vector_move, same,        typed_as_words,            (In a, In b, unsigned step, unsigned shift))
OPERATION(shift_quietly, pure, moves, vector_move, same,        typed_as_words,            (In a, In b, unsigned shift))
OPERATION(select,        pure, moves, vector_move, same,        keeps_lanes,               (In a, In b, std::uint64_t take_b))
OPERATION(broadcast_128, pure, moves, absent,      vector_move, plain,                     (In vector, unsigned index))

// The vector adder. The `_too` rows are the masks that come with another result.
OPERATION(add_or_sub,  pure, lanewise, vector_move, same, keeps_scale | adds, (In a, In b, std::uint64_t subtract))
OPERATION(abs,         pure, lanewise, vector_move, same, plain,              (In a, bool is_signed))
OPERATION(bneg,        pure, lanewise, vector_move, same, plain,              (In a))
OPERATION(min,         pure, lanewise, vector_move, same, keeps_scale,        (In a, In b, bool is_signed))
OPERATION(max,         pure, lanewise, vector_move, same, keeps_scale,        (In a, In b, bool is_signed))
OPERATION(maxdiff,     pure, lanewise, vector_move, same, plain,              (In a, In b, bool is_signed))
OPERATION(lt,          pure, mixes,    on(mv, 2),   same, plain,              (In a, In b, bool is_signed))
OPERATION(ge,          pure, mixes,    on(mv, 2),   same, plain,              (In a, In b, bool is_signed))
OPERATION(eqz,         pure, mixes,    on(mv, 2),   same, plain,              (In a))
OPERATION(lt_too,      pure, mixes,    on(none, 2), same, plain,              (In a, In b, bool is_signed))
OPERATION(ge_too,      pure, mixes,    on(none, 2), same, plain,              (In a, In b, bool is_signed))
OPERATION(min_bf16,    pure, lanewise, vector_move, same, plain,              (In a, In b))
OPERATION(max_bf16,    pure, lanewise, vector_move, same, plain,              (In a, In b))
OPERATION(lt_bf16,     pure, mixes,    on(mv, 2),   same, plain,              (In a, In b))
OPERATION(ge_bf16,     pure, mixes,    on(mv, 2),   same, plain,              (In a, In b))
OPERATION(lt_bf16_too, pure, mixes,    on(none, 2), same, plain,              (In a, In b))
OPERATION(ge_bf16_too, pure, mixes,    on(none, 2), same, plain,              (In a, In b))

// The multiplier, with no, one or two accumulators, and its adder alone. multiply_modes.h describes the control word.
OPERATION(mul,     pure, mixes,    integer_mac2, integer_mac2p, typed_as_bytes | fuses_with_add,                                       (In a, In b, unsigned word))
OPERATION(mac,     pure, mixes,    integer_mac2, integer_mac2p, typed_as_bytes | fuses_with_add | typed_as_acc64 | adds | integer_sum, (In a, In b, In first, unsigned word))
OPERATION(addmac,  pure, mixes,    integer_mac2, integer_mac2p, adds | integer_sum,                                                    (In a, In b, In first, In second, unsigned word))
OPERATION(add_acc, pure, lanewise, integer_mac2, integer_mac2p, adds | integer_sum,                                                    (In first, In second, unsigned word))

// 2-D and 3-D addressing. The pointer add that takes the step is the instruction. A dimension wraps once its count has reached `last`.
OPERATION(step_2d,  pure, mixes, on(none, 0), same, plain, (int outer_step, unsigned last, unsigned count, int step))
OPERATION(step_3d,  pure, mixes, on(none, 0), same, plain, (int outer_step, unsigned last1, unsigned count1, int step1, unsigned last2, unsigned count2, int step2))
OPERATION(count_2d, pure, mixes, on(none, 1), same, plain, (unsigned last, unsigned count))
OPERATION(count_3d, pure, mixes, on(none, 1), same, plain, (unsigned last1, unsigned count1, unsigned last2, unsigned count2))

// The pieces of an unaligned access, and the bytes that it is after.
OPERATION(load_granule,  loads,   mixes, on(lda | ldb, 7), same, whole_granule, (Pointer from))
OPERATION(store_granule, stores,  mixes, on(st, 1),        same, whole_granule, (Pointer to, In value))
OPERATION(mean_to_read,  ordered, mixes, on(none, 0),      same, check_only,    (Pointer from, unsigned size))
OPERATION(mean_to_write, ordered, mixes, on(none, 0),      same, check_only,    (Pointer to, unsigned size))

OPERATION(schedule_barrier, ordered, mixes, on(none, 0), same, barrier, ())

// What tilesim::unmodelled issues for an intrinsic with no row of its own.
OPERATION(unmodelled_value,  pure,    mixes, on(mv, 2), same, not_modelled, ())
OPERATION(unmodelled_effect, ordered, mixes, on(mv, 2), same, not_modelled, ())

// These reach past one core and its data memory.
OPERATION(get_cascade,       ordered,      mixes, on(lda, 7), same,       needs_array,  (int enable))
OPERATION(put_cascade,       ordered,      mixes, on(st, 1),  same,       needs_array,  (In value, int enable))
OPERATION(get_stream,        ordered,      mixes, on(lda, 7), same,       needs_array,  ())
OPERATION(put_stream,        ordered,      mixes, on(st, 1),  same,       needs_array,  (In value, int last))
OPERATION(acquire_lock,      synchronises, mixes, on(alu, 4), same,       needs_array,  (int lock, int request, int enable))
OPERATION(release_lock,      synchronises, mixes, on(alu, 4), same,       needs_array,  (int lock, int amount, int enable))
OPERATION(read_tile_memory,  synchronises, mixes, on(lda, 7), same,       needs_array,  (int address))
OPERATION(write_tile_memory, synchronises, mixes, on(st, 1),  same,       needs_array,  (int address, int value))
OPERATION(expand_cascade,    ordered,      mixes, absent,     on(lda, 7), not_modelled, ())
OPERATION(try_put_stream,    ordered,      mixes, on(st, 1),  same,       not_modelled, ())
OPERATION(get_cycles,        ordered,      mixes, on(mv, 1),  same,       not_modelled, ())
OPERATION(get_coreid,        ordered,      mixes, on(mv, 1),  same,       not_modelled, ())
OPERATION(get_status,        ordered,      mixes, on(mv, 1),  same,       not_modelled, ())
OPERATION(set_status,        ordered,      mixes, on(mv, 1),  same,       not_modelled, ())
OPERATION(halt_core,         ordered,      mixes, on(alu, 1), same,       not_modelled, ())

// clang-format on
