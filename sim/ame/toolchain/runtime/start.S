// Enters a C or C++ program in M-mode, with the FPU and AME state enabled and the unit not owned.
// The loader has placed the data and cleared the rest. Traps are left to the program.

  .section .text.start, "ax", @progbits
  .globl _start
  .type _start, @function
__tilesim_start:  // Tells the host that no data is cleared or copied.
_start:
  .option push
  .option norelax
  la gp, __global_pointer$
  .option pop
  la sp, __stack
  la tp, __tls_base
  li t0, (1 << 13) | (1 << 25)  // mstatus.FS and mstatus.MS: Initial
  csrs mstatus, t0
  call __libc_init_array
  li a0, 0
  la a1, .Lno_arguments
  call main
  tail exit
  .size _start, . - _start

// picolibc refers to these weakly. On RV64 a missing one would be out of reach, at address 0.
  .globl __call_exitprocs, __semihost_write_time, getentropy, gettimeofday
  .weak _init, _fini
_init:
_fini:
  ret

  .section .rodata.no_arguments, "a", @progbits
  .balign 8
.Lno_arguments:
  .dword 0
