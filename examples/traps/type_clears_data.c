#include "ame.h"

int main(void) {
  Square x = {{1}};
  unsigned bits[4][4] = {{0}};
  ztt_acquire();
  ZTT("msettyp m0, %0\n\tmls.rm m0, %1", "r"(ZTT_F32), "r"(x));
  ZTT("msettyp m0, %0", "r"(ZTT_UINT(32)));  // Meant as a cast of the bits.
  if (REPAIR) ZTT("mls.rm m0, %0", "r"(x));
  ZTT("mss.rm m0, %0", "r"(bits));
  printf("%#x\n", bits[0][0]);
}
