// The n-queens problem: recursion and bit operations.
#include "programs.h"

enum { side = 13, known_solutions = 73712, all_columns = (1 << side) - 1 };

static int solutions(uint32_t columns, uint32_t left, uint32_t right) {
  if (columns == all_columns) return 1;
  int found = 0;
  for (uint32_t open = all_columns & ~(columns | left | right); open != 0; open &= open - 1) {
    const uint32_t queen = open & -open;
    found += solutions(columns | queen, (left | queen) << 1, (right | queen) >> 1);
  }
  return found;
}

bool queens(void) { return solutions(0, 0, 0) == known_solutions; }
