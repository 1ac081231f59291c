#include "ame.h"

int main(void) {
  Square x = {{1}};
  ztt_acquire();
  ZTT("msettyp m0, %0\n\tmls.rm m0, %1", "r"(ZTT_F32), "r"(x));
  if (REPAIR) ZTT("msettyp m1, %0", "r"(ZTT_F32));
  ZTT("madd.ew m1, m0, m0", );
  ZTT("mss.rm m1, %0", "r"(x));
  printf("%g, UN %lu\n", x[0][0], ZTT_CSR_READ(amestatus) & 1);
}
