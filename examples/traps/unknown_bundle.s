// A return takes effect after five more bundles, and `trap` has data in place of the last.
        .globl  trap, repair
repair:
        ret     lr
        .rept 5
        nop
        .endr

        .p2align 4
trap:
        ret     lr
        .rept 4
        nop
        .endr
        .word   0xffffff18
