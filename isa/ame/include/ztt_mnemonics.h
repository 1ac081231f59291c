// After this header, assembly and inline assembly may name every Ztt instruction and CSR, in the
// specification's syntax:
//
//   mls.st     m0, (a1), a2
//   mmulacc.2d acc0, m0, m1
//   csrr       a0, amefflags
//
// It declares nothing in C. tilesim includes it ahead of every RISC-V source.
#pragma once

// clang-format off
#ifdef __ASSEMBLER__
#define ZTT_DIRECTIVE(...) __VA_ARGS__
#else
#define ZTT_DIRECTIVE(...) __asm__(#__VA_ARGS__);
#endif

#ifndef __clang__
ZTT_DIRECTIVE(.set .Lztt_gnu_assembler, 1)
#endif
#ifdef ZTT_SPEC_CSR_MAP
ZTT_DIRECTIVE(.set .Lztt_spec_csr_map, 1)
#endif
ZTT_DIRECTIVE(.include "ztt.inc")

// The kinds are quoted, so that a program's macro named m or x leaves them alone.
#define ZTT_ROW(identifier, mnemonic, match, rd, rs1, rs2, ...) \
  ZTT_DIRECTIVE(ztt_instruction mnemonic, match, #rd, #rs1, #rs2)
#include "ztt_instructions.inc"

#undef ZTT_ROW
#undef ZTT_DIRECTIVE
// clang-format on
