// AIE2P: adds 32 int16 lanes at p0 and p1, and stores them at p2.
        .globl  add
        .type   add, @function
add:
        vlda    x0, [p0, #0];   vldb x1, [p1, #0]
        .rept 3
        nop
        .endr
        ret     lr                      // Its five delay slots do the rest.
        nop
        nop
        vadd.16 x2, x0, x1              // A load lands after seven bundles,
        nop
        vst     x2, [p2, #0]            // and a sum after two.
        .size   add, . - add
