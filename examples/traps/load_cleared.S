// Exits with the status that was loaded into x.
  .globl _start, x
_start:
  la sp, __stack
  sw zero, x, t0  // Start-up code clears .bss.
#ifdef REPAIR
main:
#endif
  lw a0, x
  tail _exit

  .bss
  .balign 4
x:
  .zero 4
  .size x, 4
