// The vec slot. Its last operand is the control word, which gives the shape and the signs. There
// are five accumulators, so the values 6 and 7 in such a field are free to mean something else.

constexpr Choice integer_factors{'F', {
  {"{x:x}, {y:x}",  "xxxx yyyy 000"}, {"{x:y}, {y:x}",  "xxx0 yyyy 110"},
  {"{x:x}, {y:y}",  "xxxx yyy0 010"}, {"{x:y}, {y:y}",  "xxx0 yyy0 101"},
  {"{x:x}, {y:qx}", "xxxx yy00 100"}, {"{x:y}, {y:qx}", "xxx1 yy00 110"},
  {"{x:x}, {y:qy}", "xxxx y001 010"}, {"{x:y}, {y:qy}", "xxx0 y001 101"}}};

constexpr Choice float_factors{'F', {
  {"{x:x}, {y:x}",    "xxxx yyyy 000"}, {"{x:y}, {y:y}",    "xxx0 yyy0 100"},
  {"{x:ex}, {y:ex}",  "xxxx yyyy 010"}, {"{x:ex}, {y:ey}",  "xxxx yyy0 001"},
  {"{x:ex}, {y:qey}", "xxxx y000 101"}, {"{x:ey}, {y:qex}", "xxx0 yy00 110"}}};

constexpr Choice addend{'B', {{"{b:dm}", "bbb"}, {"scd[{:r31}]", "110"}, {"scd[{+r31}++]", "111"}}};
constexpr Choice integer_or_float{'T', {{"", "0"}, {".f", "1"}}};

constexpr Family vec[] = {
  {"<O> {d=dm}, <F>, {c:r}",                    "ccccc ddd 111 FFFFFFFFFFF O100",  {product, integer_factors}},
  {"<O>.f {d=dm}, <F>, {c:r}",                  "ccccc ddd 111 FFFFFFFFFFF O101",  {product, float_factors}},
  {"v<O> {d=dm}, {a:dm}, <F>, {c:r}",           "ccccc ddd aaa FFFFFFFFFFF O100",  {mac_or_msc, integer_factors}},
  {"v<O>.f {d=dm}, {a:dm}, <F>, {c:r}",         "ccccc ddd aaa FFFFFFFFFFF O101",  {mac_or_msc, float_factors}},
  // The two accumulators of the float forms are the other way round.
  {"vadd<O> {a=dm}, {a:dm}, <B>, <F>, {c:r}",   "ccccc aaa BBB FFFFFFFFFFF O000",  {mac_or_msc, addend, integer_factors}},
  {"vadd<O>.f {a=dm}, {a:dm}, <B>, <F>, {c:r}", "ccccc BBB aaa FFFFFFFFFFF O001",  {mac_or_msc, addend, float_factors}},

  {"<O><T> {d=dm}, {a:dm}, <B>, {c:r}",         "ccccc ddd aaa BBB 00001111 O10T", {add_or_sub, integer_or_float, addend}},
  {"vneg<T> {d=dm}, {a:dm}, {c:r}",             "ccccc ddd aaa 000 00000111 110T", {integer_or_float}},
  {"vmov.d {d=dm}, {a:dm}",                     "00000 ddd aaa 000 00000111 0100"},
  {"vclr {d=dm}",                               "00000 ddd 111 000 00000111 0100"},
  {"nopv",                                      "00000 000 000 000 00000111 0000"},
};
