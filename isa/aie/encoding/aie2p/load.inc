// The lda and ldb slots.

// What a plain load moves: the two parts of its mnemonic, its class and its scale.
constexpr Choice loaded{'T', {
  {"lda||stored|4",      "ddddddd 1101"},
  {"lda||q|16",          "dd 001001111"},
  {"vlda|.128|w|16",     "ddddd 000011"},
  {"vlda||w|32",         "ddddd 110011"},
  {"vlda||x|64",         "dddd 0110111"},
  {"vlda||bm|64",        "ddddd 101011"},
  {"vlda||fifo_half|64", "ddd 00001111"}}};

// The same from the stack, where they have other opcodes.
constexpr Choice reloaded{'T', {
  {"lda|stored|4",      "ddddddd 0010"},
  {"lda|q|16",          "dd 101001111"},
  {"vlda.128|w|16",     "ddddd 100011"},
  {"vlda|w|32",         "ddddd 001011"},
  {"vlda|x|64",         "dddd 1110111"},
  {"vlda|bm|64",        "ddddd 011011"},
  {"vlda|fifo_half|64", "ddd 10001111"}}};

constexpr Choice narrow_load{'T', {{"s8|1", "00"}, {"u8|1", "01"}, {"s16|2", "10"}, {"u16|2", "11"}}};
constexpr Choice narrow_store{'T', {{"s8|1", "0"}, {"s16|2", "1"}}};
constexpr Choice converted_load{'T', {{"bm|32", "ddddd 010011"}, {"cm|64", "dddd 1010111"}}};

// How much wider the lanes become, the accumulator, and the bytes that are loaded.
constexpr Choice upshifted_load{'T', {
  {"2x|bm|32", "ddddd ss S001"}, {"2x|cm|64", "dddd ss S0110"},
  {"4x|cm|32", "dddd ss S1010"}, {"4x|dm|64", "ddd ss S11110"}}};

// One bit chooses all three registers of a load FIFO.
constexpr Choice load_fifo{'F', {{"{f+fifo_pointer}, {f+fifo_buffer}, {f+fifo_position}", "f"}}};

// A pop's opcode follows no rule: there is one for each width, addressing mode and slot.
constexpr Choice pop_a{'W',    {{"512", "00 000"}, {"544", "01 000"}, {"576", "10 000"}, {"640", "00 110"}, {"704", "10 110"}}};
constexpr Choice pop_a_1d{'W', {{"512", "10 010"}, {"544", "11 010"}, {"576", "01 010"}, {"640", "01 001"}, {"704", "11 001"}}};
constexpr Choice pop_a_2d{'W', {{"512", "01 100"}, {"544", "00 010"}, {"576", "11 100"}, {"640", "00 001"}, {"704", "10 001"}}};
constexpr Choice pop_a_3d{'W', {{"512", "11 000"}, {"544", "10 100"}, {"576", "00 100"}, {"640", "01 110"}, {"704", "11 110"}}};
constexpr Choice pop_b{'W',    {{"512", "00 000"}, {"544", "11 000"}, {"576", "01 000"}, {"640", "10 110"}, {"704", "01 110"}}};
constexpr Choice pop_b_1d{'W', {{"512", "01 010"}, {"544", "00 110"}, {"576", "11 010"}, {"640", "11 001"}, {"704", "00 101"}}};
constexpr Choice pop_b_2d{'W', {{"512", "11 100"}, {"544", "10 010"}, {"576", "00 010"}, {"640", "10 001"}, {"704", "01 001"}}};
constexpr Choice pop_b_3d{'W', {{"512", "00 100"}, {"544", "01 100"}, {"576", "10 100"}, {"640", "11 110"}, {"704", "00 001"}}};

// The cascade gives 512 bits. They fill a register, or the part of it that the mnemonic or r31 names.
constexpr Choice cascade_read{'T', {{"x", "100 dddd0"}, {"bm", "000 ddddd"}}};
constexpr Choice cascade_part{'T', {
  {"0|cm", "010 dddd0"}, {"1|cm", "010 dddd1"},
  {"0|dm", "110 ddd00"}, {"1|dm", "110 ddd01"}, {"2|dm", "110 ddd10"}, {"3|dm", "110 ddd11"}}};
constexpr Choice cascade_index{'I', {{"{:r31}", "0"}, {"{+r31}++", "1"}}};

constexpr Family lda[] = {
  {"<T><A><T2> {d=<T3>}, <A2(<T4>)>",                             "AAAAAAAAA TTTTTTTTTTT",     {loaded, address}},
  {"<T> {d=<T2>}, [{:sp}, #{i:neg*<T3>}]",                        "iiiiiiiii TTTTTTTTTTT",     {reloaded}},
  {"lda<A>.<T> {d=r}, <A2(<T2>)>",                                "AAAAAAAAA ddddd TT0101",    {narrow_load, address}},
  {"st<A>.<T> {a:r}, <A2(<T2>)>",                                 "AAAAAAAAA aaaaa T01110",    {narrow_store, address}},
  {"lda.tm<A> {d=r}, <A2(4)>",                                    "AAAAAAAAA ddddd 100111",    {address}},
  {"vlda<A>.conv.fp32.bf16 {d=<T>}, <A2(<T2>)>",                  "AAAAAAAAA TTTTTTTTTTT",     {converted_load, address}},
  {"vlda<A>.ups.<T> {d=<T2>}, {s:s}, {:upssign<S>}, <A2(<T3>)>",  "AAAAAAAAA TTTTTTTTTTT",     {upshifted_load, sign, address}},

  {"vlda.fill.512 [<F>]",                                         "00F 000 101 0000 0010111",  {load_fifo}},
  {"vlda.pop.<W> {d=pop<W>}, [<F>]",                              "WWF 000 WWW dddd 0010111",  {pop_a, load_fifo}},
  {"vlda.pop.<W> {d=pop<W>}, [<F>, {m:m}]",                       "WWF mmm WWW dddd 0010111",  {pop_a_1d, load_fifo}},
  {"vlda.pop.<W>.2d {d=pop<W>}, [<F>, {m+d2}]",                   "WWF mmm WWW dddd 0010111",  {pop_a_2d, load_fifo}},
  {"vlda.pop.<W>.3d {d=pop<W>}, [<F>, {m+d3}]",                   "WWF 0mm WWW dddd 0010111",  {pop_a_3d, load_fifo}},

  {"mov<B> {d=r}, ss",                                            "B00000 000 ddddd 000111",   {blocking}},
  {"vmov {d=<T>}, scd",                                           "000000 TTT TTTTT 111011",   {cascade_read}},
  {"vmov.<T> {d=<T2>}, scd",                                      "000000 TTT TTTTT 111011",   {cascade_part}},
  {"vmov {d=dm}, scd, <I>",                                       "000000 I01 ddd00 111011",   {cascade_index}},

  {"mova {d=set_by_a}, #{i:int}",                                 "iiiiiiiiiii ddddddd 00"},
  {"padda<A> [{p+p}], <A2>",                                      "ppp AAAAAA 000 11001111",   {pointer_step}},
  {"nopa",                                                        "000 000000 010 11001111"},
};

constexpr Choice loaded_by_b{'T', {{".128|w|16", "ddddd 000"}, {"|w|32", "ddddd 001"}, {"|x|64", "dddd 1101"}}};
constexpr Choice unpacked_load{'T', {{"x|32", "dddd S010"}, {"y|64", "ddd0 S011"}}};
constexpr Choice unpacked{'T', {{"x|w", "aaaaa 00 dddd"}, {"y|x", "aaaa0 01 ddd0"}}};

constexpr Family ldb[] = {
  {"vldb<A><T> {d=<T2>}, <A2(<T3>)>",                      "AAAAAAAAA TTTTTTTT",    {loaded_by_b, address}},
  {"vldb<A>.unpack {d=<T>}, {:unpacksign<S>}, <A2(<T2>)>", "AAAAAAAAA TTTTTTTT",    {unpacked_load, sign, address}},
  {"vunpack {d=<T>}, {a:<T2>}, {:unpacksign<S>}",          "TTTTT TT10 TTTT S100",  {unpacked, sign}},
  {"vldb.4x<T>.<H> {d=w}, {a:w}",                          "aaaaa HTT1 ddddd 100",  {table_entry, table_half}},

  {"vldb.fill.512 [<F>]",                                  "10F 000 101 0000 0101", {load_fifo}},
  {"vldb.pop.<W> {d=pop<W>}, [<F>]",                       "WWF 000 WWW dddd 0101", {pop_b, load_fifo}},
  {"vldb.pop.<W> {d=pop<W>}, [<F>, {m:m}]",                "WWF mmm WWW dddd 0101", {pop_b_1d, load_fifo}},
  {"vldb.pop.<W>.2d {d=pop<W>}, [<F>, {m+d2}]",            "WWF mmm WWW dddd 0101", {pop_b_2d, load_fifo}},
  {"vldb.pop.<W>.3d {d=pop<W>}, [<F>, {m+d3}]",            "WWF 0mm WWW dddd 0101", {pop_b_3d, load_fifo}},
  // These two also read r30 and update lfe, which their syntax does not show.
  {"vldb.fillx.512 [<F>]",                                 "01F 000 101 0000 0101", {load_fifo}},
  {"vldb.popx.512 {d=x}, [<F>]",                           "10F 000 000 dddd 0101", {load_fifo}},

  {"paddb<A> [{p+p}], <A2>",                               "ppp AAAAAA 11100100",   {pointer_step}},
  {"nopb",                                                 "000 000000 00000100"},
};
