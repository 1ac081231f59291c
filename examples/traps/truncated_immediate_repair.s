// Stores 3000.
        .globl  repair
repair:
        ret     lr
        movxm   r0, #3000
        st      r0, [p0, #0]
        nop
        nop
        nop
