// The choices that are bit for bit the same on both chips.

constexpr Choice binary{'O', {
  {"add", "0000"}, {"sub",  "0001"}, {"adc",  "0010"}, {"sbc", "0011"},
  {"and", "0100"}, {"or",   "0101"}, {"xor",  "0110"}, {"eq",  "0111"},
  {"ne",  "1000"}, {"ge",   "1001"}, {"lt",   "1010"}, {"geu", "1011"},
  {"ltu", "1100"}, {"lshl", "1101"}, {"ashl", "1110"}, {"mul", "1111"}}};

constexpr Choice unary{'O', {
  {"clb",       "0000"}, {"clz",        "0001"}, {"extend.s8", "0010"}, {"extend.s16", "0011"},
  {"extend.u8", "0100"}, {"extend.u16", "0101"}, {"eqz",       "0110"}, {"nez",        "0111"},
  {"abs",       "1000"}}};

constexpr Choice select_if{'C', {{"eqz", "0"}, {"nez", "1"}}};

constexpr Choice jump_or_call{'J', {{"j", "0"}, {"jl", "1"}}};
constexpr Choice long_jump{'J', {{"j", "01"}, {"jl", "10"}}};
constexpr Choice branch_if{'J', {{"jz", "0"}, {"jnz", "1"}}};

constexpr Choice lock_action{'O', {{"rel", "0"}, {"acq", "1"}}};
constexpr Choice lock_id{'L', {{"#{l:uint}", "llllll 0"}, {"{l:r}", "lllll- 1"}}};
constexpr Choice lock_condition{'C', {{"|", "0"}, {".cond|, {:r26}", "1"}}};

// A move to or from a stream: whether it blocks, and whether it ends its packet.
constexpr Choice blocking{'B', {{"", "0"}, {".nb", "1"}}};
constexpr Choice last{'L', {{"|", "00"}, {".tlast|", "01"}, {"|, {:r28}", "10"}}};

constexpr Choice delay{'D', {
  {"1", "00 0"}, {"2", "00 1"}, {"3", "01 0"}, {"4", "01 1"}, {"5", "10 0"}, {"6", "10 1"}}};

constexpr Choice table_entry{'T', {{"16", "00"}, {"32", "01"}, {"64", "10"}}};
constexpr Choice table_half{'H', {{"lo", "0"}, {"hi", "1"}}};

constexpr Choice add_or_sub{'O', {{"vadd", "0"}, {"vsub", "1"}}};
constexpr Choice blend{'O', {{"vsel", "0"}, {"vaddsub", "1"}}};
constexpr Choice bitwise{'O', {{"vband", "0"}, {"vbor", "1"}}};
constexpr Choice comparison{'O', {{"vlt", "0"}, {"vge", "1"}}};
constexpr Choice extreme{'O', {{"vmin_ge", "0"}, {"vmax_lt", "1"}}};

constexpr Choice product{'O', {{"vmul", "0"}, {"vnegmul", "1"}}};
constexpr Choice mac_or_msc{'O', {{"mac", "0"}, {"msc", "1"}}};
