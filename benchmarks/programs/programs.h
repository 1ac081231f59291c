// Integer programs of about the same length. Each returns whether its result is right.
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool bytecode(void), compress(void), matrix(void), queens(void), sieve(void), sort(void),
    tree(void);

/// Marsaglia's xorshift. The state is never zero.
static inline uint32_t next_random(uint32_t* state) {
  *state ^= *state << 13;
  *state ^= *state >> 17;
  return *state ^= *state << 5;
}
