#include "ame.h"

// Wanted: x - y.
int main(void) {
  Square x = {{5}}, y = {{3}};
  ztt_acquire();
  ZTT("msettyp m0, %0\n\tmsettyp m1, %0", "r"(ZTT_F32));
  ZTT("mls.rm m0, %0\n\tmls.rm m1, %1", "r"(x), "r"(y));
  ZTT("msub.ew m0, m%0, m%1", "i"(REPAIR ? 1 : 0), "i"(REPAIR ? 0 : 1));
  ZTT("mss.rm m0, %0", "r"(x));
  printf("%g\n", x[0][0]);
}
