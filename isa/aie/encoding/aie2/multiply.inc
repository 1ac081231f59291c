// The vec slot. Its last operand is the control word, which gives the shape and the signs.

constexpr Choice factors{'F', {
  {"{x:x}, {y:x}",  "xxxx yyyy"},
  {"{x:x}, {y:qx}", "xxxx 11yy"},
  {"{x:y}, {y:qx}", "11xx 11yy"}}};

constexpr Choice accumulate{'O', {{"vmac", "00"}, {"vnegmsc", "01"}, {"vmsc", "10"}, {"vnegmac", "11"}}};
constexpr Choice accumulate_two{'O', {{"vaddmac", "00"}, {"vaddmsc", "01"}, {"vsubmac", "10"}, {"vsubmsc", "11"}}};
constexpr Choice sum{'O', {{"vadd", "00"}, {"vnegsub", "01"}, {"vsub", "10"}, {"vnegadd", "11"}}};

constexpr Choice float_sum{'O', {{"vadd", "00"}, {"vsub", "01"}, {"vnegsub", "10"}, {"vnegadd", "11"}}};

constexpr Family vec[] = {
  {"<O> {d=cm}, <F>, {c:r}",                       "ccccc 11110 FFFFFFFF dddd O000",  {product, factors}},
  {"<O> {d=cm}, {a:cm}, <F>, {c:r}",               "ccccc aaaa0 FFFFFFFF dddd OO00",  {accumulate, factors}},
  {"<O> {a=cm}, {a:cm}, {b:cm}, <F>, {c:r}",       "ccccc aaaa1 FFFFFFFF bbbb OO00",  {accumulate_two, factors}},
  {"<O> {d=cm}, {a:cm}, {b:cm}, {c:r}",            "ccccc aaaa0 1110 bbbb dddd OO00", {sum}},
  {"vneg {d=cm}, {a:cm}, {c:r}",                   "ccccc aaaa1 1111 0000 dddd 0100"},
  {"vmov.d {d=cm}, {a:cm}",                        "00000 aaaa0 1111 0000 dddd 0000"},
  {"vclr {d=cm}",                                  "00000 00000 1111 0000 dddd 1000"},

  {"<O>.f {d=bm}, <F>, {c:r}",                     "ccccc 11111 FFFFFFFF ddddd O01",  {product, factors}},
  {"v<O>.f {d=bm}, {a:bm}, <F>, {c:r}",            "ccccc aaaaa FFFFFFFF ddddd O01",  {mac_or_msc, factors}},
  {"vadd<O>.f {a=bm}, {a:bm}, {b:bm}, <F>, {c:r}", "ccccc aaaaa FFFFFFFF bbbbb O11",  {mac_or_msc, factors}},
  {"<O>.f {d=bm}, {a:bm}, {b:bm}, {c:r}",          "ccccc aaaaa O00 bbbbb ddddd O10", {float_sum}},
  {"vneg.f {d=bm}, {a:bm}, {c:r}",                 "ccccc aaaaa 1111 0000 ddddd 001"},
  {"vclr {d=bm}",                                  "00000 11111 1111 0000 ddddd 001"},

  {"nopv",                                         "00000 00000 0000 0001 1110 0000"},
};
