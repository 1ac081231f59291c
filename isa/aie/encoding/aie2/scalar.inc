// The alu and lng slots.

constexpr Family alu[] = {
  {"<O> {d=r}, {a:r}, {b:r}",             "aaaaa ddddd bbbbb OOOO 1", {binary}},
  {"<O> {d=r}, {a:r}",                    "aaaaa ddddd OOOO 111 000", {unary}},
  {"add {d=r}, {a:r}, #{i:int}",          "aaaaa ddddd iiiiiii 110"},
  {"sel.<C> {d=r}, {a:r}, {b:r}, {:r27}", "aaaaa ddddd bbbbb C1 100", {select_if}},
  {"divs {d=r}, {+r31}, {a:r}, {b:r}",    "aaaaa ddddd bbbbb 10 100"},
  {"<O><C> <L>, {v:r}<C2>",               "LLLLLLL 0CO vvvvv 00 100", {lock_action, lock_condition, lock_id}},
  {"movx {d=set_by_x}, #{i:int}",         "iiiii dddddd iiiiii 010"},
  {"movx {d=cr}, {a:r}",                  "aaaaa dddd 0000 1000 000"},
  {"<J> {p:p}",                           "00000 00000 ppp 0J01 000", {jump_or_call}},
  {"jnzd {d=r}, {a:r}, {p:p}",            "aaaaa ddddd ppp 0011 000"},
  {"ret {:lr}",                           "00000 00000 000 0110 000"},
  {"event #{i:uint}",                     "ii000 00000 000 0100 000"},
  {"done",                                "00000 00000 000 0010 000"},
  {"nopx",                                "00000 00000 000 0000 000"},
};

constexpr Family lng[] = {
  {"movxm {d=moved}, #{i:word}", "iiiiiiiiiiiiiiiiiiii ddddddd iiiiiiiiiiii 001"},
  {"<J> #{i:code}",              "00000 iiiiiiiiiiiiiiiiiiii 0 0000000000000 JJ0", {long_jump}},
  {"<J> {a:r}, #{i:code}",       "aaaaa iiiiiiiiiiiiiiiiiiii J 0000000000000 110", {branch_if}},
  {"nopxm",                      "00000 00000000000000000000 0 0000000000000 000"},
};
