// Means to store 3000, which needs more bits than `mov` has.
        .globl  trap
trap:
        ret     lr
        mov     r0, #3000
        st      r0, [p0, #0]
        nop
        nop
        nop
