// Softmax of each row, in Ztt instructions. A reduction leaves its result in every lane of the row,
// so nothing here needs a broadcast.
//
//   tilesim run examples/ame/softmax.c --target rv32-ame --tile 8
#include <stdio.h>
#include <ztt.h>

/// Both sizes are multiples of the tile. The caller owns the unit.
void softmax(const float* x, float* y, unsigned long rows, unsigned long columns) {
  const unsigned long tile = ztt_tile(), stride = columns * sizeof(float);
  const unsigned long log2_e = 0x3fb8aa3b;
  ZTT(".irp reg, m0, m1, m2\n\tmsettyp \\reg, %0\n\t.endr", "r"(ZTT_F32));
  ZTT_CSR_WRITE(amestype, ZTT_F32);

  for (unsigned long row = 0; row < rows; row += tile, x += tile * columns, y += tile * columns) {
    ZTT("mls.st m1, (%0), %1", "r"(x), "r"(stride));
    for (unsigned long at = tile; at < columns; at += tile) {
      ZTT("mls.st m0, (%0), %1", "r"(x + at), "r"(stride));
      ZTT("mmax.ew m1, m1, m0", );
    }
    ZTT("mreducemax.row m1, m1", );

    ZTT("mzero.2d.m m2", );
    for (unsigned long at = 0; at < columns; at += tile) {
      ZTT("mls.st m0, (%0), %1", "r"(x + at), "r"(stride));
      ZTT("msub.ew m0, m1, m0", );  // The second source less the first.
      ZTT("mmul.ew.x m0, %0, m0", "r"(log2_e));
      ZTT("mexp2.ew m0, m0", );
      ZTT("madd.ew m2, m2, m0", );
      ZTT("mss.st m0, (%0), %1", "r"(y + at), "r"(stride));
    }
    ZTT("mreduceadd.row m2, m2", );
    ZTT("mrec.ew m2, m2", );

    for (unsigned long at = 0; at < columns; at += tile) {
      ZTT("mls.st m0, (%0), %1", "r"(y + at), "r"(stride));
      ZTT("mmul.ew m0, m0, m2", );
      ZTT("mss.st m0, (%0), %1", "r"(y + at), "r"(stride));
    }
  }
}

int main(void) {
  enum { size = 128 };
  static float x[size][size], y[size][size];
  x[0][1] = 5;

  if (!ztt_acquire()) return 1;
  softmax(&x[0][0], &y[0][0], size, size);
  printf("%.5f %.5f %.5f\n", y[0][0], y[0][1], y[1][0]);
  return 0;
}
