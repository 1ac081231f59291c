// The mv slot.

// A lane's width, and the class of a mask that has one bit for each lane.
constexpr Choice lanes{'W', {{"8|pair", "00"}, {"16|mask", "01"}, {"32|mask", "10"}}};

// A lane's width, and the scalar that holds one lane.
constexpr Choice element{'E', {
  {"8|{e:r}", "00 eeeee"}, {"16|{e:r}", "01 eeeee"}, {"32|{e:r}", "10 eeeee"}, {"64|{e:pair}", "11 eee--"}}};

constexpr Choice extracted{'E', {
  {"8|moved", "ddddddd 00"}, {"16|moved", "ddddddd 01"}, {"32|moved", "ddddddd 10"}, {"64|pair", "ddd---- 11"}}};

constexpr Choice any_width{'W', {{"8", "00"}, {"16", "01"}, {"32", "10"}, {"64", "11"}}};
constexpr Choice lane_index{'I', {{"{i:r}", "0"}, {"#{i:uint}", "1"}}};

constexpr Choice difference{'O', {{"vmaxdiff_lt", "00"}, {"vsub_lt", "01"}, {"vsub_ge", "10"}}};
constexpr Choice against_zero{'O', {{"vabs_gtz.<S>", "0011S"}, {"vbneg_ltz.s", "01110"}, {"vneg_gtz", "11011"}}};

constexpr Choice widened{'T', {
  {"s32.<S>16|bm|w_mv", "ddddd 0S01 aaaaa"}, {"s64.<S>32|bm|w_mv", "ddddd 1S01 aaaaa"},
  {"s32.<S>8|cm|w_mv",  "dddd0 0S11 aaaaa"}, {"s64.<S>16|cm|w_mv", "dddd0 1S11 aaaaa"},
  {"s32.<S>16|cm|x",    "dddd0 0S10 0aaaa"}, {"s64.<S>32|cm|x",    "dddd0 1S10 0aaaa"}}};

constexpr Family mv[] = {
  {"<O>.<W> {d=x}, {a:x}, {b:x}",                    "dddd 000 000O0 aaaa bbbb WW",  {add_or_sub, lanes}},
  {"<O>.<W> {d=x}, {a:x}, {b:x}, {m:<W2>}",          "dddd mmm 0010O aaaa bbbb WW",  {blend, lanes}},
  {"<O>.<S><W> {d=x}, {m=<W2>}, {a:x}, {b:x}",       "dddd mmm 01OOS aaaa bbbb WW",  {difference, sign, lanes}},
  {"<O>.<S><W> {d=x}, {m=<W2>}, {a:x}, {b:x}",       "dddd mmm 10O0S aaaa bbbb WW",  {extreme, sign, lanes}},
  {"<O>.bf16 {d=x}, {m=mask}, {a:x}, {b:x}",         "dddd mmm 10O10 aaaa bbbb 01",  {extreme}},
  {"<O>.<S><W> {m=<W2>}, {a:x}, {b:x}",              "0000 mmm 11O0S aaaa bbbb WW",  {comparison, sign, lanes}},
  {"<O>.bf16 {m=mask}, {a:x}, {b:x}",                "0000 mmm 11O10 aaaa bbbb 01",  {comparison}},
  {"<O><W> {d=x}, {m=<W2>}, {b:x}",                  "dddd mmm OOOOO 0000 bbbb WW",  {against_zero, sign, lanes}},
  {"veqz.<W> {m=<W2>}, {b:x}",                       "0000 mmm 01111 0000 bbbb WW",  {lanes}},
  {"<O> {d=x}, {a:x}, {b:x}",                        "dddd 000 10O11 aaaa bbbb 10",  {bitwise}},

  {"vshuffle {d=shuffled}, {a:x}, {b:x}, {r:r}",     "ddddd00 rrrrr aaaa bbbb 11"},
  {"vshift {d=x}, {a:x}, {b:x}, {r:r}",              "dddd010 rrrrr aaaa bbbb 11"},
  {"vshift.align {d=x}, {a:x}, {s:s}, {b:x}, {r:r}", "ddddss1 rrrrr aaaa bbbb 11"},
  {"vpush.lo.<E> {d=x}, <E2>, {b:x}",                "ddddEE- EEEEE 11-- bbbb 11",   {element}},
  {"vpush.hi.<E> {d=x}, {a:x}, <E2>",                "ddddEE1 EEEEE aaaa 1111 01",   {element}},
  {"vbcst.<E> {d=x}, <E2>",                          "ddddEE0 EEEEE 0000 1111 01",   {element}},
  {"vbcstshfl.<E> {d=shuffled}, <E2>, {:r29}",       "ddddEE0 EEEEE d100 1111 01",   {element}},
  {"vinsert.<E> {d=x}, {a:x}, {:r29}, <E2>",         "ddddEE0 EEEEE aaaa 1100 01",   {element}},
  {"vextbcst.<W> {d=x}, {a:x}, <I>",                 "ddddWWI iiiii aaaa 1110 01",   {any_width, lane_index}},
  {"vextract.<S><E> {d=<E2>}, {a:x}, {i:index}",     "EEEEEEE EESii aaaa 1101 01",   {extracted, sign}},

  {"vups.<T> {d=<T2>}, {a:<T3>}, {s:s}",             "TTTTTss TTTT TTTTT 1111 10",   {widened, sign}},
  {"vconv.fp32.bf16 {d=bm}, {a:w_mv}",               "ddddd00 0000 aaaaa 1111 10"},
  {"vsrsm.<T> {d=w}, {a:bm}, {s:s}",                 "dddddss aaaaa TT00 1110 10",   {halved, sign}},
  {"vmov {d=to_256}, {a:from_256}",                  "ddddddd aaaaaaaaa 1110 10"},
  {"vmov {d=to_512}, {a:from_512}",                  "dddddd0 aaaaaaaaa 1101 10"},
  {"vmov {d=cm}, {a:cm}",                            "dddd001 aaaa00000 1101 10"},

  {"mov {d=moved}, {a:moved}",                       "ddddddd aaaaaaa 10 1100 10"},
  {"mov.d<D> {d=r}, {a:moved}",                      "dddddDD aaaaaaa D1 1100 10",   {delay}},
  {"mov {d=pair}, cntr",                             "0000ddd 0000001 00 1100 10"},
  {"mov {d=moved}, #{i:int}",                        "ddddddd iiiiiiiii 11i1 00"},
  {"add.nc {d=moved}, {a:r}, #{i:int}",              "ddddddd aaaaa iiii 11ii 11"},
  {"nopm",                                           "0000000 000000000 1110 00"},
};
