// Each counts r0 down from 4, and they differ only in where the loop starts.
        .macro  count_down align
        movx    r0, #4
        .p2align \align
1:      add     r0, r0, #-1
        jnz     r0, #1b
        .rept 5
        nop
        .endr
        ret     lr
        .rept 5
        nop
        .endr
        .endm

        .globl  trap, repair
trap:   count_down 1

        .p2align 4
repair: count_down 4
