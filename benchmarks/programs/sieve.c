// The sieve of Eratosthenes: short loops of stores that miss the modelled cache.
#include "programs.h"

enum { limit = 1000000, primes_below_limit = 78498 };
static uint8_t struck_in[limit];

bool sieve(void) {
  for (int round = 1; round <= 8; ++round) {
    int primes = 0;
    for (int64_t n = 2; n < limit; ++n) {
      if (struck_in[n] == round) continue;
      ++primes;
      for (int64_t multiple = n * n; multiple < limit; multiple += n) struck_in[multiple] = round;
    }
    if (primes != primes_below_limit) return false;
  }
  return true;
}
