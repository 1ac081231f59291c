// A stack machine that counts Collatz steps: jumps through a table, and divisions.
#include "programs.h"

enum { push, copy, add, multiply, divide, modulo, skip_if_zero, skip, tally, stop };

/// Each row is an operation and its operand. A skip counts rows.
// clang-format off
static const int8_t collatz[][2] = {
    {copy}, {push, -1}, {add}, {skip_if_zero, 13},            // Until it is 1,
    {tally}, {copy}, {push, 2}, {modulo}, {skip_if_zero, 5},  // see whether it is odd,
    {push, 3}, {multiply}, {push, 1}, {add}, {skip, -14},     // and grow it
    {push, 2}, {divide}, {skip, -17},                         // or halve it.
    {stop}};
// clang-format on

static int run(const int8_t (*code)[2], int64_t argument) {
  int64_t stack[8] = {argument}, *top = stack;
  for (int row = 0, tallied = 0;; ++row) {
    const int operand = code[row][1];
    switch (code[row][0]) {
      case push: *++top = operand; break;
      case copy: top[1] = top[0], ++top; break;
      case add: top[-1] += top[0], --top; break;
      case multiply: top[-1] *= top[0], --top; break;
      case divide: top[-1] /= top[0], --top; break;
      case modulo: top[-1] %= top[0], --top; break;
      case skip_if_zero: row += *top-- == 0 ? operand : 0; break;
      case skip: row += operand; break;
      case tally: ++tallied; break;
      default: return tallied;
    }
  }
}

/// Below 10,000, the longest chain is the 261 steps from 6171.
bool bytecode(void) {
  int most = 0, from = 0;
  for (int start = 1; start < 10000; ++start) {
    const int steps = run(collatz, start);
    if (steps > most) most = steps, from = start;
  }
  return most == 261 && from == 6171;
}
