// The alu and lng slots.

constexpr Choice binary{'O', {
  {"add", "0000"}, {"sub",  "0001"}, {"adc",  "0010"}, {"sbc", "0011"},
  {"and", "0100"}, {"or",   "0101"}, {"xor",  "0110"}, {"eq",  "0111"},
  {"ne",  "1000"}, {"ge",   "1001"}, {"lt",   "1010"}, {"geu", "1011"},
  {"ltu", "1100"}, {"lshl", "1101"}, {"ashl", "1110"}, {"mul", "1111"}}};

constexpr Choice unary{'O', {
  {"clb",       "0000"}, {"clz",        "0001"}, {"extend.s8", "0010"}, {"extend.s16", "0011"},
  {"extend.u8", "0100"}, {"extend.u16", "0101"}, {"eqz",       "0110"}, {"nez",        "0111"},
  {"abs",       "1000"}}};

constexpr Choice lock_action{'O', {{"rel", "0"}, {"acq", "1"}}};
constexpr Choice lock_id{'L', {{"#{l:uint}", "llllll 0"}, {"{l:r}", "lllll- 1"}}};
constexpr Choice lock_condition{'C', {{"|", "0"}, {".cond|, {:r26}", "1"}}};

constexpr Family alu[] = {
  {"<O> {d=r}, {a:r}, {b:r}",             "aaaaa ddddd bbbbb OOOO 1", {binary}},
  {"<O> {d=r}, {a:r}",                    "aaaaa ddddd OOOO 111 000", {unary}},
  {"add {d=r}, {a:r}, #{i:int}",          "aaaaa ddddd iiiiiii 110"},
  {"sel.<C> {d=r}, {a:r}, {b:r}, {:r27}", "aaaaa ddddd bbbbb C1 100", {{'C', {{"eqz", "0"}, {"nez", "1"}}}}},
  {"divs {d=r}, {+r31}, {a:r}, {b:r}",    "aaaaa ddddd bbbbb 10 100"},
  {"<O><C> <L>, {v:r}<C2>",               "LLLLLLL 0CO vvvvv 00 100", {lock_action, lock_condition, lock_id}},
  {"movx {d=set_by_x}, #{i:int}",         "iiiii dddddd iiiiii 010"},
  {"movx {d=cr}, {a:r}",                  "aaaaa dddd 0000 1000 000"},
  {"<J> {p:p}",                           "00000 00000 ppp 0J01 000", {{'J', {{"j", "0"}, {"jl", "1"}}}}},
  {"jnzd {d=r}, {a:r}, {p:p}",            "aaaaa ddddd ppp 0011 000"},
  {"ret {:lr}",                           "00000 00000 000 0110 000"},
  {"event #{i:uint}",                     "ii000 00000 000 0100 000"},
  {"done",                                "00000 00000 000 0010 000"},
  {"nopx",                                "00000 00000 000 0000 000"},
};

constexpr Family lng[] = {
  {"movxm {d=moved}, #{i:word}", "iiiiiiiiiiiiiiiiiiii ddddddd iiiiiiiiiiii 001"},
  {"<J> #{i:code}",              "00000 iiiiiiiiiiiiiiiiiiii 0 0000000000000 JJ0", {{'J', {{"j", "01"}, {"jl", "10"}}}}},
  {"<J> {a:r}, #{i:code}",       "aaaaa iiiiiiiiiiiiiiiiiiii J 0000000000000 110", {{'J', {{"jz", "0"}, {"jnz", "1"}}}}},
  {"nopxm",                      "00000 00000000000000000000 0 0000000000000 000"},
};
