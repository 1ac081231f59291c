#include "ame.h"

// Wanted: x / 2.
int main(void) {
  Square x = {{8}};
  ztt_acquire();
  ZTT("msettyp m0, %0\n\tmls.rm m0, %1", "r"(ZTT_F32), "r"(x));
  if (REPAIR) {
    ZTT_CSR_WRITE(amestype, ZTT_F32);
    ZTT("mmul.ew.x m0, %0, m0", "r"(0x3f000000L));  // The bits of 0.5.
  } else {
    ZTT("mldexp.ew.x m0, %0, m0", "r"(-1L));
  }
  ZTT("mss.rm m0, %0", "r"(x));
  printf("%g\n", x[0][0]);
}
