// The rows that are the same on both chips. They follow each chip's own.

{.outlines = "mul",                 .result = 2},
{.outlines = "jl",                  .result = 4},
{.outlines = "mov.d1",              .result = 2},
{.outlines = "mov.d2",              .result = 3},
{.outlines = "mov.d3",              .result = 4},
{.outlines = "mov.d4",              .result = 5},
{.outlines = "mov.d5",              .result = 6},
{.outlines = "mov.d6",              .result = 7},

// The core stalls in the cycle before the accesses of the same bundle would reach memory.
{.outlines = "acq*|rel*",           .modes = 4},
{.outlines = "mov* r, ss",          .result = 7, .flags = 8, .modes = 5},
{.outlines = "mov* ms, *",          .flags = 3},
{.outlines = "vmov* *, scd*",       .result = 7, .scalar_result = 5, .scalar = 5, .modes = 5},
{.outlines = "vmov mcd, *"},

{.outlines = "vldb.4x*",            .result = 7, .memory = 5, .modes = 5},
{.outlines = "vldb.unpack*",        .result = 7, .memory = 5, .shift = 7, .modes = 7},
{.outlines = "lda*|vlda*|vldb*",    .result = 7, .memory = 5},
{.outlines = "st.s8|st.s16",        .word_read = 5, .memory = 11, .scalar = 7},
{.outlines = "st*|vst*",            .memory = 5},

{.outlines = "vunpack*",            .result = 7, .vector = 7, .shift = 7, .modes = 7},
{.outlines = "vpack*|vfloor.*|vconv.bf16.fp32", .result = 2},

// The rest of the mv slot's vector work.
{.outlines = "v*",                  .result = 2, .gives = move, .takes = move},
