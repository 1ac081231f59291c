// AIE2P: z = alpha x + y in bfloat16, at 32 elements a cycle. axpy.cc is its twin.
// p0 is x, p1 is y, p2 is z, r0 is alpha, and r1 is the count: a multiple of 32, at least 448.
//
// The loop is a single bundle, whose four instructions each work on another vector. Counted in
// bundles from the load of a vector of x:
//
//     0  load x, which takes seven
//     3  load y, and widen it. A multiply reads its accumulator only in its fourth cycle
//     7  multiply and add, which takes six
//    13  round, and store z
//
// A value in flight holds no register, so one register at each stage serves all fourteen vectors.

        .set    bf16_by_lanes, 0x3c     // A control word.
        .set    conv_even, 12

        .globl  axpy
        .type   axpy, @function
        .p2align 4
axpy:
// A zero-overhead loop runs lc times from ls to le. All three must be set 112 bytes before le.
        mova    r3, #-5;                movxm ls, #.Lloop
        mova    r2, #bf16_by_lanes;     movxm le, #.Lloop
        lshl    r1, r1, r3;             vbcst.16 x1, r0
        add.nc  lc, r1, #-13
        mov     r5, crrnd               // The rounding mode outlasts a call, so put it back.
        mov     crrnd, #conv_even
        .p2align 4                      // Here, since a nop would upset the distances below.

// Fill the pipeline, a stage at a time. A bundle with every slot written out has 16 bytes, which
// keeps the loop aligned, as it must be. A `;` at the end of a line joins the next.
        .rept 3
        vldb x0, [p0], #64;    nopa; nops; nopxm; nopv
        .endr
        .rept 4
        vldb x0, [p0], #64;    vlda.conv.fp32.bf16 cml0, [p1], #64;    nops; nopxm; nopv
        .endr
        .rept 6
        vldb x0, [p0], #64;    vlda.conv.fp32.bf16 cml0, [p1], #64;    nops; nopxm;
        vmac.f dm1, dm0, x0, x1, r2
        .endr

.Lloop: vldb x0, [p0], #64;    vlda.conv.fp32.bf16 cml0, [p1], #64;    nopxm;
        vmac.f dm1, dm0, x0, x1, r2;    vst.conv.bf16.fp32 cml1, [p2], #64

// Drain it. The stages stop in the order in which they started.
        .rept 3
        vlda.conv.fp32.bf16 cml0, [p1], #64;
        vmac.f dm1, dm0, x0, x1, r2;    vst.conv.bf16.fp32 cml1, [p2], #64
        .endr
        .rept 4
        vmac.f dm1, dm0, x0, x1, r2;    vst.conv.bf16.fp32 cml1, [p2], #64
        .endr
        vst.conv.bf16.fp32 cml1, [p2], #64;    ret lr
        .rept 4                         // Its five delay slots.
        vst.conv.bf16.fp32 cml1, [p2], #64
        .endr
        vst.conv.bf16.fp32 cml1, [p2], #64;    mov crrnd, r5
        .size   axpy, . - axpy
