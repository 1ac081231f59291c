// AIE2P: a 16x16 tile of an int8 matrix product, at one multiply a cycle. matmul.cc is its twin,
// and gives the layouts. p0 is a, p1 is b, p2 is c, and r0 is the number of steps, at least 3.
//
// A step is four loads and four multiplies of 8x8 blocks. A load lands seven bundles after it
// issues, and nothing waits for it: until then its register keeps the old value. So each trip of
// the loop loads for the step after next, into the very registers that it is multiplying.

        .set    int8_8x8x8, 0x308       // A control word: both factors signed, and their shape.

        .globl  matmul
        .type   matmul, @function
        .p2align 4
matmul:
// A zero-overhead loop runs lc times from ls to le. All three must be set 112 bytes before le.
        movxm   ls, #.Lfirst
        movxm   le, #.Llast
        add.nc  lc, r0, #-2

// Fill the pipeline with the loads of two steps. A bundle with every slot written out has 16 bytes,
// which keeps ls and le aligned, as they must be.
        mova r1, #int8_8x8x8;   nopb;                   nops; nopxm; vclr dm0
        vlda x0, [p0], #64;     vldb x2, [p1], #64;     nops; nopxm; vclr dm1
        vlda x1, [p0], #64;     vldb x3, [p1], #64;     nops; nopxm; vclr dm2
        nopa;                   nopb;                   nops; nopxm; vclr dm3
        nopa;                   nopb;                   nops; nopxm; nopv
        vlda x0, [p0], #64;     vldb x2, [p1], #64;     nops; nopxm; nopv
        vlda x1, [p0], #64;     vldb x3, [p1], #64;     nops; nopxm; nopv
        nopa;                   nopb;                   nops; nopxm; nopv

// x0 and x2 land for the first multiply, and x1 and x3 for the second.
.Lfirst:
        nopa;                   nopb;                   nops; nopxm; vmac dm0, dm0, x0, x2, r1
        vlda x0, [p0], #64;     vldb x2, [p1], #64;     nops; nopxm; vmac dm1, dm1, x1, x2, r1
        vlda x1, [p0], #64;     vldb x3, [p1], #64;     nops; nopxm; vmac dm2, dm2, x0, x3, r1
.Llast: nopa;                   nopb;                   nops; nopxm; vmac dm3, dm3, x1, x3, r1

// Drain it: two steps are still in flight.
        .rept 2
        vmac    dm0, dm0, x0, x2, r1
        vmac    dm1, dm1, x1, x2, r1
        vmac    dm2, dm2, x0, x3, r1
        vmac    dm3, dm3, x1, x3, r1
        .endr
        nop                             // A product can be stored six bundles after it issues.
        nop

        .macro  store sum, beside=nopx
        vst     bmll\sum, [p2], #64
        vst     bmlh\sum, [p2], #64
        vst     bmhl\sum, [p2], #64;    \beside
        vst     bmhh\sum, [p2], #64
        .endm
        store   0
        store   1
        store   2, ret lr               // The last five stores fill its delay slots.
        store   3
        .size   matmul, . - matmul
