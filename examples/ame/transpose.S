// void transpose(const int32_t* from, int32_t* to, size_t size)
//
// Transposes a square matrix whose size is a multiple of the tile. The caller owns the unit.
  .text
  .globl transpose
  .type transpose, @function
transpose:
  li t0, 0x40000020  // int32
  msettyp m0, t0
  csrr t0, amenlen
  slli a3, a2, 2  // The bytes of a row,
  slli a4, t0, 2  // of a tile's row,
  mul a5, t0, a3  // and of a row of tiles.
  mv t1, a2
1:
  mv t2, a2
  mv t3, a0
  mv t4, a1
2:
  mls.st m0, (t3), a3
  mss.tst m0, (t4), a3
  add t3, t3, a4
  add t4, t4, a5
  sub t2, t2, t0
  bnez t2, 2b
  add a0, a0, a5
  add a1, a1, a4
  sub t1, t1, t0
  bnez t1, 1b
  ret
  .size transpose, . - transpose
