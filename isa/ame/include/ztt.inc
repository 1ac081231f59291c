# The assembler's half of ztt_mnemonics.h: the names of Ztt's CSRs and registers, and the macro that
# makes a mnemonic of a row of ztt_instructions.inc.

# LLVM takes no symbol for a CSR, so macros stand in front of the CSR instructions. It matches
# macros by case and mnemonics in any case, which leaves the real instruction in reach.
.macro ztt_wrap_csr_write suffix
  .macro csr\suffix csr, source:vararg
    .ifdef ".Lztt csr \csr"
      CSR\suffix (".Lztt csr \csr"), \source
    .else
      CSR\suffix \csr, \source
    .endif
  .endm
  .macro csrr\suffix result, csr, source:vararg
    .ifdef ".Lztt csr \csr"
      CSRR\suffix \result, (".Lztt csr \csr"), \source
    .else
      CSRR\suffix \result, \csr, \source
    .endif
  .endm
.endm

.ifdef .Lztt_gnu_assembler
  .macro ztt_name_csr name, number
    .set \name, \number
  .endm
.else
  .macro ztt_name_csr name, number
    .set ".Lztt csr \name", \number
  .endm
  .irp suffix, w, s, c, wi, si, ci
    ztt_wrap_csr_write \suffix
  .endr
  .macro csrr result, csr
    csrrs \result, \csr, zero
  .endm
.endif

ztt_name_csr amenlen, 0xcc0
ztt_name_csr ameudsz, 0xcc1
ztt_name_csr ameown, 0xcc3
ztt_name_csr amestatus, 0x800
# The specification puts these three in the read-only range, so the toolchain moved them.
.ifdef .Lztt_spec_csr_map
  ztt_name_csr amestype, 0xcc2
  ztt_name_csr amefflags, 0xcc4
  ztt_name_csr amexsat, 0xcc5
.else
  ztt_name_csr amestype, 0x810
  ztt_name_csr amefflags, 0x811
  ztt_name_csr amexsat, 0x812
.endif

# Each spelling of a register is a symbol that holds its number.
.macro ztt_name_register number, alias
  .set ".Lztt m m\number", \number
  .set ".Lztt acc acc\number", \number
  .irp name, x\number, \alias
    .set ".Lztt x \name", \number
    .set ".Lztt base \name", \number
    .set ".Lztt base (\name)", \number
  .endr
.endm
ztt_name_register 0, zero; ztt_name_register 1, ra
ztt_name_register 2, sp; ztt_name_register 3, gp
ztt_name_register 4, tp; ztt_name_register 5, t0
ztt_name_register 6, t1; ztt_name_register 7, t2
ztt_name_register 8, s0; ztt_name_register 9, s1
ztt_name_register 10, a0; ztt_name_register 11, a1
ztt_name_register 12, a2; ztt_name_register 13, a3
ztt_name_register 14, a4; ztt_name_register 15, a5
ztt_name_register 16, a6; ztt_name_register 17, a7
ztt_name_register 18, s2; ztt_name_register 19, s3
ztt_name_register 20, s4; ztt_name_register 21, s5
ztt_name_register 22, s6; ztt_name_register 23, s7
ztt_name_register 24, s8; ztt_name_register 25, s9
ztt_name_register 26, s10; ztt_name_register 27, s11
ztt_name_register 28, t3; ztt_name_register 29, t4
ztt_name_register 30, t5; ztt_name_register 31, t6
ztt_name_register 8, fp

.macro ztt_field mnemonic, kind, shift, operand
  .ifc \kind, fixed
    .ifnb \operand
      .error "\mnemonic has no place for the operand '\operand'"
    .endif
  .else
    .ifdef ".Lztt \kind \operand"
      .set .Lztt_word, .Lztt_word | (".Lztt \kind \operand" << \shift)
    .else
      .error "\mnemonic expects a register of kind \kind, not '\operand'"
    .endif
  .endif
.endm

# Operands fill the fields that are not fixed, in turn.
.macro ztt_instruction mnemonic, match, rd, rs1, rs2
  .macro \mnemonic first, second, third
    .set .Lztt_word, \match
    .ifc \rd, fixed
      ztt_field \mnemonic, \rs1, 15, \first
      ztt_field \mnemonic, \rs2, 20, \second
      ztt_field \mnemonic, fixed, 0, \third
    .else
      ztt_field \mnemonic, \rd, 7, \first
      ztt_field \mnemonic, \rs1, 15, \second
      ztt_field \mnemonic, \rs2, 20, \third
    .endif
    .4byte .Lztt_word
  .endm
.endm
