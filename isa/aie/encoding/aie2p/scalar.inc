// The alu and lng slots.

constexpr Choice event_kind{'E', {{" #{:0}", "00"}, {" #{:1}", "01"}, {".warning", "10"}, {".error", "11"}}};

// These work on floats. Either end may be converted, from or to fixed point.
constexpr Choice nonlinear{'O', {{"sqrt", "00"}, {"invsqrt", "01"}, {"inv", "10"}}};
constexpr Choice to_fixed{'T', {{"", "0"}, {".flt2fx, {:s3}", "1"}}};
constexpr Choice from_fixed{'F', {{"", "0"}, {".fx2flt, {:s2}", "1"}}};

constexpr Family alu[] = {
  {"<O> {d=r}, {a:r}, {b:r}",             "aaaaa ddddd bbbbb OOOO1",  {binary}},
  {"<O> {d=r}, {d:r}, {a:r}, {b:r}",      "aaaaa ddddd bbbbb O1100",  {mac_or_msc}},
  {"sel.<C> {d=r}, {a:r}, {b:r}, {:r27}", "aaaaa ddddd bbbbb C0100",  {select_if}},
  {"divs {d=r}, {+r31}, {a:r}, {b:r}",    "aaaaa ddddd bbbbb 11000"},
  {"add {d=r}, {a:r}, #{i:int}",          "aaaaa ddddd iiiiiii 110"},
  {"<O> {d=r}, {a:r}",                    "aaaaa ddddd OOOO 100000",  {unary}},
  {"popcount {d=r}, {a:r}",               "aaaaa ddddd 1001 100000"},
  {"<O> {d=r}<T>, {a:r}<F>",              "aaaaa ddddd OOTF 001000",  {nonlinear, to_fixed, from_fixed}},
  {"mov {d=r}, {a:r}.flt2fx, {:s3}",      "aaaaa ddddd 0000 101000"},
  {"mov {d=r}, {a:r}.fx2flt, {:s2}",      "aaaaa ddddd 0001 101000"},
  {"<O><C> <L>, {v:r}<C2>",               "LLLLLLL 0CO vvvvv 10000",  {lock_action, lock_condition, lock_id}},
  {"movx {d=set_by_x}, #{i:int}",         "iiiii dddddd iiiiii 010"},
  {"movx {d=cr}, #{i:uint}",              "iiiii 011 ddddd 0000000"},
  {"movx {d=cr}, {a:r}",                  "aaaaa 111 ddddd 0000000"},
  {"jnzd {d=r}, {a:r}, {p:p}",            "aaaaa ddddd ppp 1000000"},
  {"<J> {p:p}",                           "00000 1J0 00ppp 0000000",  {jump_or_call}},
  {"ret {:lr}",                           "00000 101 00000 0000000"},
  {"event<E>",                            "EE000 010 00000 0000000",  {event_kind}},
  {"done",                                "00000 001 00000 0000000"},
  {"nopx",                                "00000 000 00000 0000000"},
};

constexpr Family lng[] = {
  {"movxm {d=set_by_m}, #{i:word}", "iiiiiiiiiiiiiiiiiiii ddddddd iiiiiiiiiiii 001"},
  {"<J> #{i:code}",                 "00000 iiiiiiiiiiiiiiiiiiii 0 0000000000000 JJ0", {long_jump}},
  {"<J> {a:r}, #{i:code}",          "aaaaa iiiiiiiiiiiiiiiiiiii J 0000000000000 110", {branch_if}},
  {"paddxm [{+sp}], #{i:int*64}",   "iiiiiiiiiiiii 0 0000000000000000000000000 111"},
  {"paddxm [{+sp}], {m:m}",         "mmm0000000000 1 0000000000000000000000000 111"},
  {"nopxm",                         "0000000000000 0 0000000000000000000000000 000"},
};
