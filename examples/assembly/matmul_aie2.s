// AIE2: a 16x16 tile of an int8 matrix product, at one multiply a cycle. matmul.cc is its twin, and
// gives the layouts. p0 is a, p1 is b, p2 is c, and r0 is the number of steps, at least 2.
//
// A step multiplies four 4x8 blocks of a by two 8x8 blocks of b. A load lands seven bundles after
// it issues, and nothing waits for it: until then its register keeps the old value. So each trip of
// the loop loads for the next step, into the very registers that it is multiplying.

        .set    int8_4x8x8, 0x308       // A control word: both factors signed, and their shape.

        .globl  matmul
        .type   matmul, @function
        .p2align 4
matmul:
// A zero-overhead loop runs lc times from ls to le. All three must be set 112 bytes before le.
        movxm   ls, #.Lfirst
        movxm   le, #.Llast
        add.nc  lc, r0, #-1

// Fill the pipeline with the loads of one step. A bundle with every slot written out has 16 bytes,
// which keeps ls and le aligned, as they must be.
        mova r1, #int8_4x8x8;   vldb wl4, [p1], #32;    nops; nopxm; vclr cm0
        vlda wl0, [p0], #32;    vldb wh4, [p1], #32;    nops; nopxm; vclr cm1
        vlda wl1, [p0], #32;    nopb;                   nops; nopxm; vclr cm2
        vlda wl2, [p0], #32;    nopb;                   nops; nopxm; vclr cm3
        vlda wl3, [p0], #32;    vldb wl5, [p1], #32;    nops; nopxm; vclr cm4
        nopa;                   vldb wh5, [p1], #32;    nops; nopxm; vclr cm5
        nopa;                   nopb;                   nops; nopxm; vclr cm6
        nopa;                   nopb;                   nops; nopxm; vclr cm7

// A block of a is half a register, and one of b takes two loads. Each lands just as it is needed.
.Lfirst:
        nopa;                   vldb wl4, [p1], #32;    nops; nopxm; vmac cm0, cm0, x0, x4, r1
        vlda wl0, [p0], #32;    vldb wh4, [p1], #32;    nops; nopxm; vmac cm1, cm1, x1, x4, r1
        vlda wl1, [p0], #32;    nopb;                   nops; nopxm; vmac cm2, cm2, x2, x4, r1
        vlda wl2, [p0], #32;    nopb;                   nops; nopxm; vmac cm3, cm3, x3, x4, r1
        vlda wl3, [p0], #32;    vldb wl5, [p1], #32;    nops; nopxm; vmac cm4, cm4, x0, x5, r1
        nopa;                   vldb wh5, [p1], #32;    nops; nopxm; vmac cm5, cm5, x1, x5, r1
        nopa;                   nopb;                   nops; nopxm; vmac cm6, cm6, x2, x5, r1
.Llast: nopa;                   nopb;                   nops; nopxm; vmac cm7, cm7, x3, x5, r1

// Drain it: one step is still in flight.
        vmac    cm0, cm0, x0, x4, r1
        vmac    cm1, cm1, x1, x4, r1
        vmac    cm2, cm2, x2, x4, r1
        vmac    cm3, cm3, x3, x4, r1
        vmac    cm4, cm4, x0, x5, r1
        vmac    cm5, cm5, x1, x5, r1
        vmac    cm6, cm6, x2, x5, r1
        vmac    cm7, cm7, x3, x5, r1

// A product can be stored five bundles after it issues, so none of these has to wait.
        .macro  store sum, beside=nopx
        vst     amll\sum, [p2], #32
        vst     amlh\sum, [p2], #32
        vst     amhl\sum, [p2], #32;    \beside
        vst     amhh\sum, [p2], #32
        .endm
        store   0
        store   1
        store   2
        store   3
        store   4
        store   5
        store   6, ret lr               // The last five stores fill its delay slots.
        store   7
        .size   matmul, . - matmul
