// What the AME traps share. Each falls in as it stands, and is repaired by -DREPAIR. Use --tile 4.
#pragma once

#include <stdio.h>
#include <ztt.h>

#ifndef REPAIR
#define REPAIR 0
#endif

typedef float Square[4][4];

/// c += a b. The caller owns the unit.
static inline void multiply_add(Square c, Square a, Square b) {
  ZTT(".irp reg, m0, m1, m2\n\tmsettyp \\reg, %0\n\t.endr\n\tasettyp acc0, %0", "r"(ZTT_F32));
  ZTT("mls.rm m0, %0\n\tmls.rm m1, %1\n\tmls.rm m2, %2", "r"(a), "r"(b), "r"(c));
  ZTT("mmov.a.m acc0, m2\n\tmmulacc.2d acc0, m0, m1\n\tmmov.m.a m2, acc0", );
  ZTT("mss.rm m2, %0", "r"(c));
}
