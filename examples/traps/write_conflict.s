// A multiply takes two cycles and an add takes one, so these results land together.
        .globl  trap, repair
trap:
        ret     lr
        mul     r0, r1, r2
        add     r0, r1, #1
        nop
        nop
        nop

        .p2align 4
repair:
        ret     lr
        mul     r0, r1, r2
        nop
        add     r0, r1, #1
        nop
        nop
