// AIE2 assembly with all that people write to save typing.
        .equ    LANES, 32
        STEP = LANES * 2
        .macro  load to, from, by=STEP
        vlda    \to, [\from], #\by
.Lload\@:
        .endm

1:      load    wl0, p0
        load    wh0, p1, -LANES
        .set    i, 0
        .rept   3
        .if     i == 1
        nop
        .else
        add     r1, r1, #i      /* 0, then 2 */
        .endif
        .set    i, i + 1
        .endr
        mov     r2, #(1f - 1b)
1:      jnz     r1, #1b
