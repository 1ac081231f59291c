// After this header, assembly and inline assembly may name every Ztt instruction and CSR. It
// declares nothing in C. tilesim includes it ahead of every RISC-V source.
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

#undef ZTT_DIRECTIVE
// clang-format on
