// What the host calls around a function of the user's, when the program is built as a library.
#include "ztt_mnemonics.h"

.macro function name
  .globl \name
  .type \name, @function
\name:
.endm

  .section .text.hosted, "ax", @progbits

// Stands in for main. The host stops here, once the start-up code has run.
function __tilesim_idle
  j __tilesim_idle

function __tilesim_acquire
  ame.acquire a0, zero
  ret

function __tilesim_release
  ame.release
  ret

function __tilesim_raise_un
  li a0, 3  // No datatype has three bits.
  msettyp m0, a0
  ret

// Leaves junk in 16 M registers and 4 accumulators. a0 is its datatype, and a1 its address.
function __tilesim_scramble
  .irp reg, m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12, m13, m14, m15
    msettyp \reg, a0
    mls.1r \reg, a1
  .endr
  .irp reg, acc0, acc1, acc2, acc3
    asettyp \reg, a0
    mmov.a.m \reg, m0
  .endr
  ret
