// The st slot.

// What a plain store moves: the two parts of its mnemonic, its class and its scale.
constexpr Choice stored{'T', {
  {"st||stored|4",      "aaaaaaa 0011"},
  {"st||q|16",          "aa 000110110"},
  {"vst|.128|w|16",     "aaaaa 011100"},
  {"vst||w|32",         "aaaaa 010101"},
  {"vst||x|64",         "aaaa 0100110"},
  {"vst||bm|64",        "aaaaa 001101"},
  {"vst||fifo_half|64", "aaa 01010110"}}};

// The same to the stack, where they have other opcodes.
constexpr Choice spilled{'T', {
  {"st|stored|4",      "aaaaaaa 1011"},
  {"st|q|16",          "aa 100110110"},
  {"vst.128|w|16",     "aaaaa 111100"},
  {"vst|w|32",         "aaaaa 110101"},
  {"vst|x|64",         "aaaa 1100110"},
  {"vst|bm|64",        "aaaaa 101101"},
  {"vst|fifo_half|64", "aaa 11010110"}}};

constexpr Choice converted_store{'T', {{"bm|32", "aaaaa 100101"}, {"cm|64", "aaaa 1000110"}}};
constexpr Choice packed_store{'T', {{"x|32", "aaaa S000101"}, {"y|64", "aaa0 S011101"}}};

// How much narrower the lanes become, the accumulator, and the bytes that are stored.
constexpr Choice shifted_store{'T', {
  {"2x|bm|32", "aaaaa 01"}, {"2x|cm|64", "aaaa1 00"}, {"4x|cm|32", "aaaa0 00"}, {"4x|dm|64", "aaa00 10"}}};

// The same work from one register to another: the mnemonic's end, the result and the source.
constexpr Choice shifted{'T', {
  {"2x|w|bm", "ddddd 0 aaaaa"}, {"2x|x|cm", "dddd0 1 aaaa1"},
  {"4x|w|cm", "ddddd 1 aaaa0"}, {"4x|x|dm", "dddd1 1 aaa01"}}};
constexpr Choice converted{'T', {
  {"bf16.fp32|w|bm",        "ddddd 00 aaaaa"},
  {"bf16.fp32|x|cm",        "dddd0 10 aaaa0"},
  {"bfp16ebs8.fp32|ex|dm",  "dddd0 01 aaa01"},
  {"bfp16ebs16.fp32|ex|dm", "dddd0 01 aaa11"},
  {"bfp16ebs16.ebs8|ex|ex", "dddd0 01 aaaa0"}}};
constexpr Choice packed{'T', {{"w|x", "ddddd 110 aaaa"}, {"x|y", "dddd0 001 aaa0"}}};

// There is one store FIFO, so its registers take no bits.
constexpr Choice store_fifo{'F', {{"{+p2}, {+sf}, {+r26}", ""}}};
constexpr Choice pushed{'T', {
  {"512|x",  "0 00 aaaa"}, {"576.conv.bfp16ebs8.fp32|dm",  "1 00 aaa0"},
  {"544|ex", "0 01 aaaa"}, {"544.conv.bfp16ebs16.ebs8|ex", "1 01 aaaa"},
  {"576|ex", "0 10 aaaa"}, {"544.conv.bfp16ebs16.fp32|dm", "1 10 aaa0"}}};
constexpr Choice flushed{'C', {{"", "0"}, {".conv", "1"}}};
constexpr Choice flush_step{'A', {
  {"|", "00 000"}, {"|, {m:m}", "11 mmm"}, {".2d|, {m+d2}", "01 mmm"}, {".3d|, {m+d3}", "10 0mm"}}};

constexpr Choice cascade_write{'T', {{"x", "1 aaaa0"}, {"bm", "0 aaaaa"}}};

constexpr Family st[] = {
  {"<T><A><T2> {a:<T3>}, <A2(<T4>)>",                           "AAAAAAAAA TTTTTTTTTTT",      {stored, address}},
  {"<T> {a:<T2>}, [{:sp}, #{i:neg*<T3>}]",                      "iiiiiiiii TTTTTTTTTTT",      {spilled}},
  {"st.tm<A> {a:r}, <A2(4)>",                                   "AAAAAAAAA aaaaa 111101",     {address}},
  {"vst<A>.conv.bf16.fp32 {a:<T>}, <A2(<T2>)>",                 "AAAAAAAAA TTTTTTTTTTT",      {converted_store, address}},
  {"vst<A>.pack {a:<T>}, {:packsign<S>}, <A2(<T2>)>",           "AAAAAAAAA TTTTTTTTTTT",      {packed_store, sign, address}},
  {"vst<A>.srs.<T> {a:<T2>}, {s:s}, {:srssign<S>}, <A2(<T3>)>", "AAAAAAAAA TTTTT ss S0TT",    {shifted_store, sign, address}},

  {"vst.push.<T> {a:<T2>}, [<F>]",                              "10T 1TT 000 TTTT 0000110",   {pushed, store_fifo}},
  {"vst.flush.512<C><A> [<F><A2>]",                             "AAC AAA 000 0000 0000110",   {flushed, flush_step, store_fifo}},

  {"vsrs.<T> {d=<T2>}, {a:<T3>}, {s:s}, {:srssign<S>}",         "TTTTT TssS TTTTT 001100",    {shifted, sign}},
  {"vconv.<T> {d=<T2>}, {a:<T3>}",                              "TTTTT 0TT0 TTTTT 101100",    {converted}},
  {"vpack {d=<T>}, {a:<T2>}, {:packsign<S>}",                   "TTTTT 0TTT TTTTS 101100",    {packed, sign}},
  {"vfloor.s32.bf16 {d=x}, {a:w}, {s:s}",                       "dddd0 1ss0 aaaaa 101100"},
  {"vfloor.s32.bf16 {d=x}, {a:bm}[{h:uint}], {s:s}",            "dddd1 1ssh aaaaa 101100"},

  {"mov.cph<B><L> ms, {m:m}, #{n:uint}, #{o:uint}, {a:r}<L2>",  "BLL 0oo mmm aaaaa nn 0100",  {blocking, last}},
  {"mov.ph<B><L> ms, {a:r}, #{t:uint}<L2>",                     "BLL 100 ttt aaaaa 00 0100",  {blocking, last}},
  {"mov<B><L> ms, {a:streamed}<L2>",                            "BLL 101 000 aaaaaaa 0100",   {blocking, last}},
  {"vmov mcd, {a:<T>}",                                         "000 11T 000 TTTTT 00 0100",  {cascade_write}},

  {"movs {d=set_by_s}, {a:read_by_s}",                          "dddddd aaaaaaa 0010110"},
  {"padds<A> [{p+p}], <A2>",                                    "ppp AAAAAA 000 10110110",    {pointer_step}},
  {"nops",                                                      "000 000000 010 10110110"},
};
