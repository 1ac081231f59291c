// A matrix product: multiplies and strided loads.
#include "programs.h"

enum { side = 260 };
static uint32_t a[side][side], b[side][side], c[side][side];

bool matrix(void) {
  uint32_t state = 2;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      a[i][j] = next_random(&state);
      b[i][j] = next_random(&state);
    }
  }
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      for (int k = 0; k < side; ++k) c[i][j] += a[i][k] * b[k][j];
    }
  }

  // The sum of C is that of each column of A times the same row of B.
  uint32_t difference = 0;
  for (int k = 0; k < side; ++k) {
    uint32_t column = 0, row = 0;
    for (int i = 0; i < side; ++i) {
      column += a[i][k];
      row += b[k][i];
      difference += c[k][i];
    }
    difference -= column * row;
  }
  return difference == 0;
}
