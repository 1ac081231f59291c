# Teaches a stock assembler every instruction and CSR of Ztt v0.6, in the specification's syntax:
#
#   mls.st     m0, (a1), a2
#   mmulacc.2d acc0, m0, m1
#   csrr       a0, amefflags
#
# The encodings are those of the RISC-V Attached Matrix Extension specification (CC-BY-4.0).
.ifndef .Lztt_known
.set .Lztt_known, 1

.ifdef .Lztt_gnu_assembler
  .macro ztt_name_csr name, number
    .set \name, \number
  .endm
.else
  # LLVM takes no symbol for a CSR, so macros stand in front of the CSR instructions. It matches
  # macros by case and mnemonics in any case, which leaves the real instruction in reach.
  .macro ztt_name_csr name, number
    .set ".Lztt csr \name", \number
  .endm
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
  .ifc \kind, -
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

# Operands fill bits 11:7, 19:15 and 24:20 in turn, unless the row gives the first two other places.
.macro ztt_instruction mnemonic, match, kind0=-, kind1=-, kind2=-, shift0=7, shift1=15
  .macro \mnemonic first, second, third
    .set .Lztt_word, \match
    ztt_field \mnemonic, \kind0, \shift0, \first
    ztt_field \mnemonic, \kind1, \shift1, \second
    ztt_field \mnemonic, \kind2, 20, \third
    .4byte .Lztt_word
  .endm
.endm

# Resource management
ztt_instruction ame.acquire,      0xa490002b, x, x
ztt_instruction ame.release,      0xa4a0002b

# Datatype management
ztt_instruction agettyp,          0xa200002b, x, acc
ztt_instruction asettyp,          0xa210002b, acc, x
ztt_instruction mgettyp,          0xa220002b, x, m
ztt_instruction msettyp,          0xa230002b, m, x

# Memory
ztt_instruction mls.1r,           0xa360002b, m, x
ztt_instruction mls.cm,           0xa370002b, m, x
ztt_instruction mls.rm,           0xa380002b, m, x
ztt_instruction mls.st,           0xa800002b, m, base, x
ztt_instruction mls.tst,          0xaa00002b, m, base, x
ztt_instruction mss.1r,           0xa390002b, m, x
ztt_instruction mss.cm,           0xa3a0002b, m, x
ztt_instruction mss.rm,           0xa3b0002b, m, x
ztt_instruction mss.st,           0xac00002b, m, base, x
ztt_instruction mss.tst,          0xae00002b, m, base, x

# Matrix multiply
ztt_instruction mmulacc.2d,       0x9400002b, acc, m, m
ztt_instruction mmulaccneg.2d,    0x9600002b, acc, m, m
ztt_instruction mmulatacc.2d,     0x9a00002b, acc, m, m
ztt_instruction mmulataccneg.2d,  0x9c00002b, acc, m, m
ztt_instruction mmulbtacc.2d,     0x9e00002b, acc, m, m
ztt_instruction mmulbtaccneg.2d,  0xa000002b, acc, m, m

# State management
ztt_instruction mcolid.ew,        0xa601002b, m
ztt_instruction mmov.a.m,         0xa3d0002b, acc, m
ztt_instruction mmov.m.a,         0xa3c0002b, m, acc
ztt_instruction mmov.m.m,         0xa3e0002b, m, m
ztt_instruction mrowid.ew,        0xa601802b, m
ztt_instruction mzero.2d.acc,     0xa600002b, acc
ztt_instruction mzero.2d.m,       0xa600802b, m

# Bitwise
ztt_instruction mand.ew,          0x3400002b, m, m, m
ztt_instruction mand.ew.x,        0x3600002b, m, x, m
ztt_instruction mandnot.ew,       0x3800002b, m, m, m
ztt_instruction mandnot.ew.x,     0x3a00002b, m, x, m
ztt_instruction mor.ew,           0x3c00002b, m, m, m
ztt_instruction mor.ew.x,         0x3e00002b, m, x, m
ztt_instruction mornot.ew,        0x4000002b, m, m, m
ztt_instruction mornot.ew.x,      0x4200002b, m, x, m
ztt_instruction msll.ew,          0x4400002b, m, m, m
ztt_instruction msll.ew.x,        0x4600002b, m, x, m
ztt_instruction msra.ew,          0x4800002b, m, m, m
ztt_instruction msra.ew.x,        0x4a00002b, m, x, m
ztt_instruction msrl.ew,          0x4c00002b, m, m, m
ztt_instruction msrl.ew.x,        0x4e00002b, m, x, m
ztt_instruction mxor.ew,          0x5000002b, m, m, m
ztt_instruction mxor.ew.x,        0x5200002b, m, x, m

# Compare and predication
ztt_instruction mcmovge.ew,       0x5400002b, m, m, m
ztt_instruction mcmovlt.ew,       0x5600002b, m, m, m
ztt_instruction mcmpge.ew,        0x5800002b, m, m, m
ztt_instruction mcmpge.ew.x,      0x5a00002b, m, x, m
ztt_instruction mcmplt.ew,        0x5c00002b, m, m, m
ztt_instruction mcmplt.ew.x,      0x5e00002b, m, x, m
ztt_instruction mselge.ew,        0x6000002b, m, m, m
ztt_instruction msellt.ew,        0x6200002b, m, m, m

# Elementwise arithmetic
ztt_instruction mabs.ew,          0xa240002b, m, m
ztt_instruction mabsdiff.ew,      0x0000002b, m, m, m
ztt_instruction mabsdiff.ew.x,    0x0200002b, m, x, m
ztt_instruction madd.ew,          0x0400002b, m, m, m
ztt_instruction madd.ew.x,        0x0600002b, m, x, m
ztt_instruction mfrintm.ew,       0xa250002b, m, m
ztt_instruction mfrintn.ew,       0xa260002b, m, m
ztt_instruction mfrintp.ew,       0xa270002b, m, m
ztt_instruction mfrintz.ew,       0xa280002b, m, m
ztt_instruction mhdiff.ew,        0x0800002b, m, m, m
ztt_instruction mhdiff.ew.x,      0x0a00002b, m, x, m
ztt_instruction mmax.ew,          0x0c00002b, m, m, m
ztt_instruction mmax.ew.x,        0x0e00002b, m, x, m
ztt_instruction mmean.ew,         0x1000002b, m, m, m
ztt_instruction mmean.ew.x,       0x1200002b, m, x, m
ztt_instruction mmin.ew,          0x1400002b, m, m, m
ztt_instruction mmin.ew.x,        0x1600002b, m, x, m
ztt_instruction mmul.ew,          0x1800002b, m, m, m
ztt_instruction mmul.ew.x,        0x1a00002b, m, x, m
ztt_instruction mmulacc.ew,       0x1c00002b, m, m, m
ztt_instruction mmulacc.ew.x,     0x1e00002b, m, x, m
ztt_instruction mmulaccneg.ew,    0x2000002b, m, m, m
ztt_instruction mmulaccneg.ew.x,  0x2200002b, m, x, m
ztt_instruction mmuladd.ew,       0x2400002b, m, m, m
ztt_instruction mmuladd.ew.x,     0x2600002b, m, x, m
ztt_instruction mmulneg.ew,       0x2800002b, m, m, m
ztt_instruction mmulneg.ew.x,     0x2a00002b, m, x, m
ztt_instruction mmulsub.ew,       0x2c00002b, m, m, m
ztt_instruction mmulsub.ew.x,     0x2e00002b, m, x, m
ztt_instruction msub.ew,          0x3000002b, m, m, m
ztt_instruction msub.ew.x,        0x3200002b, m, x, m

# Elementwise math functions
ztt_instruction mcos.ew,          0xa2e0002b, m, m
ztt_instruction mexp2.ew,         0xa2f0002b, m, m
ztt_instruction mldexp.ew,        0x7e00002b, m, m, m
ztt_instruction mldexp.ew.x,      0x8000002b, m, x, m
ztt_instruction mldexpacc.ew,     0x8200002b, m, m, m
ztt_instruction mldexpacc.ew.x,   0x8400002b, m, x, m
ztt_instruction mlog2.ew,         0xa300002b, m, m
ztt_instruction mlog2sub.ew,      0x8600002b, m, m, m
ztt_instruction mlog2sub.ew.x,    0x8800002b, m, x, m
ztt_instruction mrdexp.ew,        0x8a00002b, m, m, m
ztt_instruction mrdexpacc.ew,     0x8c00002b, m, m, m
ztt_instruction mrec.ew,          0xa310002b, m, m
ztt_instruction mrsqrt.ew,        0xa320002b, m, m
ztt_instruction msin.ew,          0xa330002b, m, m
ztt_instruction msqrt.ew,         0xa340002b, m, m
ztt_instruction msublog2.ew,      0x8e00002b, m, m, m
ztt_instruction msublog2.ew.x,    0x9000002b, m, x, m
ztt_instruction mtanh.ew,         0xa350002b, m, m

# Permutation
ztt_instruction mcolbcast.ew.x,   0x6400002b, m, x, m
ztt_instruction mcolgather.ew,    0x6600002b, m, m, m
ztt_instruction mcolscatadd.ew,   0x7400002b, m, m, m
ztt_instruction mcolscatmax.ew,   0x7800002b, m, m, m
ztt_instruction mcolshift.ew.x,   0x6800002b, m, x, m
ztt_instruction mcolunzip.ew,     0xc200002b, m, m, -, 15, 20
ztt_instruction mcolzip.ew,       0xc400002b, m, m, -, 15, 20
ztt_instruction mrowbcast.ew.x,   0x6a00002b, m, x, m
ztt_instruction mrowgather.ew,    0x6c00002b, m, m, m
ztt_instruction mrowscatadd.ew,   0x7200002b, m, m, m
ztt_instruction mrowscatmax.ew,   0x7600002b, m, m, m
ztt_instruction mrowshift.ew.x,   0x6e00002b, m, x, m
ztt_instruction mrowunzip.ew,     0xc600002b, m, m, -, 15, 20
ztt_instruction mrowzip.ew,       0x7000002b, m, m, -, 15, 20

# Reduction
ztt_instruction mprefixadd.col,   0xa3f0002b, m, m
ztt_instruction mprefixadd.row,   0xa400002b, m, m
ztt_instruction mprefixmax.col,   0xa410002b, m, m
ztt_instruction mprefixmax.row,   0xa420002b, m, m
ztt_instruction mreduceadd.col,   0xa430002b, m, m
ztt_instruction mreduceadd.row,   0xa440002b, m, m
ztt_instruction mreducemax.col,   0xa450002b, m, m
ztt_instruction mreducemax.row,   0xa460002b, m, m
ztt_instruction mreducemin.col,   0xa470002b, m, m
ztt_instruction mreducemin.row,   0xa480002b, m, m

# Register move / data conversion
ztt_instruction mbcast.m.x,       0xb000002b, m, x, x
ztt_instruction mconv.ew,         0xa2d0002b, m, m
ztt_instruction mmove16.m.x,      0xb400002b, m, x, x
ztt_instruction mmove16.x.m,      0xbc00002b, x, m, x
ztt_instruction mmove32.m.x,      0xb600002b, m, x, x
ztt_instruction mmove32.x.m,      0xbe00002b, x, m, x
ztt_instruction mmove64.m.x,      0xb800002b, m, x, x
ztt_instruction mmove64.x.m,      0xc000002b, x, m, x
ztt_instruction mmove8.m.x,       0xb200002b, m, x, x
ztt_instruction mmove8.x.m,       0xba00002b, x, m, x
ztt_instruction mpack.ew.x,       0x7a00002b, m, x, m
ztt_instruction munpack.ew.x,     0x7c00002b, m, x, m

.endif
