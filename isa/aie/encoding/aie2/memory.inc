// The lda, ldb and st slots. An address gives a part of the mnemonic, and the last operands. Its
// argument is the scale of its immediate.

constexpr Choice address{'A', {
  {"|[{p:p}, {m:dj}]",       "ppp mmm 100"},
  {"|[{p:p}, #{i:int*$}]",   "ppp iii 011"},
  {"|[{p+p}], {m:m}",        "ppp mmm 010"},
  {"|[{p+p}], #{i:int*$}",   "ppp iiii 01"},
  {".2d|[{p+p}], {m+d2}",    "ppp mmm 110"},
  {".3d|[{p+p}], {m+d3}",    "ppp 0mm 000"}}};

// Plain loads and stores have room for longer immediates.
constexpr Choice far_address{'A', {
  {"|[{p:p}, {m:dj}]",       "ppp mmm 100 0010"},
  {"|[{p:p}, #{i:int*$}]",   "ppp iiiiii  1010"},
  {"|[{p+p}], {m:m}",        "ppp mmm 010 0010"},
  {"|[{p+p}], #{i:int*$}",   "ppp iiiiiii  110"},
  {".2d|[{p+p}], {m+d2}",    "ppp mmm 110 0010"},
  {".3d|[{p+p}], {m+d3}",    "ppp 0mm 000 0010"}}};

// The ldb slot's narrower loads have no room for any.
constexpr Choice register_address{'A', {
  {"|[{p:p}, {m:dj}]",       "ppp mmm 00"},
  {"|[{p+p}], {m:m}",        "ppp mmm 01"},
  {".2d|[{p+p}], {m+d2}",    "ppp mmm 10"},
  {".3d|[{p+p}], {m+d3}",    "ppp 0mm 11"}}};

constexpr Choice pointer_step{'A', {
  {"|{m:m}", "mmm 010"}, {".2d|{m+d2}", "mmm 110"}, {".3d|{m+d3}", "0mm 000"}}};

// Whether the narrow lanes are signed, or as a control register says.
constexpr Choice sign{'S', {{"d", "0"}, {"s", "1"}}};

// What a plain load or store moves: its mnemonic, its class, its scale and its offsets from sp.
constexpr Choice loaded{'T', {
  {"lda|stored|4|int", "ddddddd 1"},
  {"lda|q|16|neg",     "dd 000011"},
  {"vlda|am|32|neg",   "dddddd 10"},
  {"vlda|w|32|neg",    "ddddd 111"}}};
constexpr Choice stored{'T', {
  {"st|stored|4|int|",   "aaaaaaa 0"},
  {"st|q|16|neg|",       "aa 101010"},
  {"vst|am|32|neg|",     "aaaaaa 01"},
  {"vst|w|32|neg|",      "aaaaa 111"},
  {"vst|w|32|neg|.128",  "aaaaa 011"}}};

constexpr Choice narrow_type{'T', {{"s8", "00"}, {"u8", "01"}, {"s16", "10"}, {"u16", "11"}}};

constexpr Choice upshifted{'T', {
  {"s32.<S>16|bm", "0S ddddd 100"}, {"s32.<S>8|cm",  "01 dddd S000"},
  {"s64.<S>32|bm", "1S ddddd 100"}, {"s64.<S>16|cm", "11 dddd S000"}}};

constexpr Family lda[] = {
  {"<T><A> {d=<T2>}, <A2(<T3>)>",                 "AAAAAAAAAAAAA TTTTTTTT",      {loaded, far_address}},
  {"<T> {d=<T2>}, [{:sp}, #{i:<T4>*<T3>}]",       "iiiiiiiiiiii1 TTTTTTTT",      {loaded}},
  {"lda<A>.<T> {d=r}, <A2(1)>",                   "AAAAAAAAA TT00 ddddd 111",    {narrow_type, address}},
  {"st<A>.<T> {a:r}, <A2(1)>",                    "AAAAAAAAA T100 aaaaa 000",    {{'T', {{"s8", "0"}, {"s16", "1"}}}, address}},
  {"vlda<A>.conv.fp32.bf16 {d=bm}, <A2(32)>",     "AAAAAAAAA 0010 ddddd 000",    {address}},
  {"vlda<A>.ups.<T> {d=<T2>}, {s:s}, <A2(32)>",   "AAAAAAAAA ss TTTTTTTTTT",     {upshifted, sign, address}},
  {"vlda.128 {d=w}, [{p:p}]",                     "ppp 100000 0000 ddddd 111"},
  {"lda.tm {d=r}, [{p:p}]",                       "ppp 000000 1110 ddddd 000"},
  {"padda<A> [{p+p}], <A2>",                      "ppp AAAAAA ---- 11-- 0110",   {pointer_step}},
  {"padda [{p+p}], #{i:int*4}",                   "ppp iiiiiiiiii 11-- 1110"},
  {"padda [{+sp}], #{i:int*32}",                  "iiiiiiiiiiiii 11-- 1010"},
  {"mova {d=set_by_a}, #{i:int}",                 "iiiiiiiiiii 00 ddddddd 1"},
  {"mov<B> {d=r}, SS",                            "B00 000000 0110 ddddd 000",   {blocking}},
  {"vmov {d=to_512}, SCD",                        "000 000000 0000 dddddd 10"},
  {"vmov.<H> {d+cm}, SCD",                        "000 000111 0000 dddd H100",   {table_half}},
  {"nopa",                                        "000 000000 0000 00000 000"},
};

constexpr Choice unpacked{'T', {{"<S>8.<S>4", "S0"}, {"<S>16.<S>8", "S1"}}};
constexpr Choice sparse_lane{'T', {{"4", "01"}, {"8", "10"}, {"16", "11"}}};
constexpr Choice refill{'O', {{"fill", "0"}, {"reset", "1"}}};
constexpr Choice take{'O', {{"pop", "0"}, {"peek", "1"}}};

constexpr Family ldb[] = {
  {"vldb<A> {d=w}, <A2(32)>",             "AAAAAAAAA ddddd 01",    {address}},
  {"vldb<A>.128 {d=w}, <A2>",             "AAAAAAAA0 ddddd 11",    {register_address}},
  {"vldb<A>.unpack.<T> {d=x}, <A2>",      "AAAAAAAA1 dddd TT0",    {unpacked, sign, register_address}},
  {"vunpack.<T> {d=x}, {a:w}",            "aaaaa 0100 dddd TT0",   {unpacked, sign}},
  {"vldb.4x<T>.<H> {d=w}, {a:w}",         "aaaaa HTT1 ddddd 11",   {table_entry, table_half}},
  {"vldb.compr.<O> [{p+p}]",              "ppp O0 00 10 00000 00", {refill}},
  {"vldb.compr.<O> {d=w}, [{p+p}]",       "ppp O1 00 10 ddddd 00", {take}},
  {"vldb.sparse.<O>.<T> [{p+p}]",         "ppp O0 TT 10 00000 00", {refill, sparse_lane}},
  {"vldb.sparse.<O>.<T> {d=qw}, [{p+p}]", "ppp O1 TT 10 00ddd 00", {take, sparse_lane}},
  {"paddb [{p+p}], {m:m}",                "ppp mmm 010 11--- 01"},
  {"paddb.2d [{p+p}], {m+d2}",            "ppp mmm 100 11--- 01"},
  {"paddb.3d [{p+p}], {m+d3}",            "ppp 0mm 110 11--- 01"},
  {"paddb [{p+p}], #{i:int*4}",           "ppp iiiiii 11iii 10"},
  {"paddb [{+sp}], #{i:int*32}",          "iiiiiiiii 11iii 00"},
  {"nopb",                                "000000000 00000 00"},
};

constexpr Choice packed{'T', {{"<S>4.<S>8", "S0"}, {"<S>8.<S>16", "S1"}}};

constexpr Choice shifted{'T', {
  {"<S>16.s32|bm", "0S aaaaa 110"}, {"<S>8.s32|cm",  "0S aaaa 0010"},
  {"<S>32.s64|bm", "1S aaaaa 110"}, {"<S>16.s64|cm", "1S aaaa 0010"}}};
constexpr Choice halved{'T', {{"<S>16.s32", "0S"}, {"<S>32.s64", "1S"}}};

constexpr Family st[] = {
  {"<T><A><T5> {a:<T2>}, <A2(<T3>)>",                             "AAAAAAAAAAAAA TTTTTTTT",      {stored, far_address}},
  {"<T><T5> {a:<T2>}, [{:sp}, #{i:<T4>*<T3>}]",                   "iiiiiiiiiiii1 TTTTTTTT",      {stored}},
  {"vst<A>.conv.bf16.fp32 {a:bm}, <A2(32)>",                      "AAAAAAAAA 0100 aaaaa 111",    {address}},
  {"vst<A>.pack.<T> {a:x}, <A2(32)>",                             "AAAAAAAAA TT00 aaaa 1010",    {packed, sign, address}},
  {"vst<A>.srs.<T> {a:<T2>}, {s:s}, <A2(32)>",                    "AAAAAAAAA ss TTTTTTTTTT",     {shifted, sign, address}},
  {"st.tm {a:stored}, [{p:p}]",                                   "ppp 100111 1000 aaaaaaa 0"},
  {"vconv.bf16.fp32 {d=w}, {a:bm}",                               "ddddd 0000 0000 aaaaa 111"},
  {"vpack.<T> {d=w}, {a:x}",                                      "ddddd 1111 TT00 aaaa 1010",   {packed, sign}},
  {"vsrs.<T> {d=w}, {a:<T2>}, {s:s}",                             "ddddd 0111 ss TTTTTTTTTT",    {shifted, sign}},
  {"vsrs.<T> {d=x}, {a:cm}, {s:s}",                               "dddd0 1111 ss TT aaaa 0010",  {halved, sign}},
  {"vfloor.s32.bf16 {d=x}, {a:w}, {s:s}",                         "dddd0 0000 ss00 aaaaa- 01"},
  {"vfloor.s32.bf16 {d=x}, {a:am}, {s:s}",                        "dddd1 0000 ss00 aaaaaa 01"},
  {"padds<A> [{p+p}], <A2>",                                      "ppp AAAAAA ---- 11-- 0101",   {pointer_step}},
  {"padds [{p+p}], #{i:int*4}",                                   "ppp iiiiiiiiii 11-- 1101"},
  // Peano lacks this one. Its bits follow those of padda, and Chess opens stack frames with them.
  {"padds [{+sp}], #{i:int*32}",                                  "iiiiiiiiiiiii 11-- 1001"},
  {"mov<B><L> ms, {a:stored}<L2>",                                "BLL 000111 1000 aaaaaaa 0",   {blocking, last}},
  {"mov.ph<B><L> ms, {a:r}, #{t:uint}<L2>",                       "BLL 000ttt 0100 aaaaa 100",   {blocking, last}},
  {"mov.cph<B><L> ms, {m:m}, #{n:uint}, #{o:uint}, {a:r}<L2>",    "BLL mmm oo nn 100 aaaaa 000", {blocking, last}},
  {"vmov MCD, {a:to_512}",                                        "000 011111 0000 aaaaaa 10"},
  {"nops",                                                        "000 000000 0000 00000 000"},
};
