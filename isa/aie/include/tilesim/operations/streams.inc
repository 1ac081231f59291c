// The pointer of a FIFO stream, which each of its instructions moves at no cost. `direction` is 1 for a load
// stream, whose pointer is ahead of its next byte by what the FIFO holds, and -1 for a store stream.

// clang-format off

OPERATION(stream_pointer,   pure, mixes, on(none, 0), same, plain, (Pointer next_byte, unsigned held, int direction))
OPERATION(stream_next_byte, pure, mixes, on(none, 0), same, plain, (Pointer pointer, unsigned held, int direction))
// The `held` that stream_pointer made this pointer with, or 0 for any other.
OPERATION(stream_held,      pure, mixes, on(none, 0), same, plain, (Pointer pointer))

// clang-format on
