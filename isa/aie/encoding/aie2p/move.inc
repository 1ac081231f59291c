// The mv slot.

// A lane's width, and the class of a mask that has one bit for each lane. The families that count
// the widths downward mostly write their mask to a fixed register, which is the third column.
constexpr Choice lanes_up{'W', {{"8|pair", "00"}, {"16|mask", "01"}, {"32|mask", "10"}}};
constexpr Choice lanes_down{'W', {{"32|mask|r16", "00"}, {"16|mask|r16", "01"}, {"8|pair|r17:r16", "10"}}};

constexpr Choice difference{'O', {
  {"vmaxdiff_lt", "000"}, {"vsub_lt", "001"}, {"vsub_ge", "010"}, {"vmin_ge", "011"}, {"vmax_lt", "100"}}};
constexpr Choice negation{'O', {{"vbneg_ltz.s", "0"}, {"vneg_gtz.", "1"}}};

// A lane's width, and the class of the scalar that holds one lane.
constexpr Choice element{'E', {
  {"8|r", "eeeee 00"}, {"16|r", "eeeee 01"}, {"32|r", "eeeee 10"}, {"64|pair", "eeee0 11"}}};

constexpr Choice broadcast_width{'W', {{"8", "000"}, {"16", "001"}, {"32", "010"}, {"64", "011"}, {"128", "100"}}};
constexpr Choice shuffled_width{'W', {{"16", "01"}, {"32", "10"}, {"64", "11"}, {"128", "00"}}};

// Which lane.
constexpr Choice insert_at{'I', {{"#{:0}", "0"}, {"{:r29}", "1"}}};
constexpr Choice extract_at{'I', {{"#{i:uint}", "iiiiii 1101"}, {"{i:r}", "iiiii 00110"}}};
constexpr Choice broadcast_at{'I', {{"#{i:uint}", "iiiiii 11010"}, {"{i:r}", "iiiii 110011"}}};

// The classes of the result and of the sources.
constexpr Choice shuffle_ends{'T', {{"x|x", "00011"}, {"shuffled|x", "01110"}, {"ex|ex", "11110"}}};
constexpr Choice shuffle_result{'T', {{"x", "1"}, {"shuffled", "0"}}};
constexpr Choice vector_ends{'T', {
  {"any_512|any_512", "dddddd aaaaaa 0010010111"},
  {"w|w",             "ddddd0 aaaaa0 0100010111"},
  {"cm|cm",           "dddd00 aaaa01 0001010111"},
  {"ex|ex",           "dddd00 aaaa00 1011100111"},
  {"qx|qx",           "00dd00 00aa00 1000010111"},
  {"qex|qex",         "00dd00 00aa00 0000010111"},
  {"q|q",             "00dd01 00aa01 0111100111"},
  {"q|w",             "00dd01 aaaaa0 1100010111"},
  {"w|q",             "ddddd0 00aa01 1111100111"}}};
constexpr Choice upshifted{'T', {
  {"2x|bm|w", "ddddd aaaaa 100"}, {"2x|cm|x", "dddd0 aaaa0 110"},
  {"4x|cm|w", "dddd0 aaaaa 010"}, {"4x|dm|x", "ddd00 aaaa0 001"}}};
constexpr Choice transcendental{'O', {{"vexp2", "0"}, {"vtanh", "1"}}};

constexpr Choice to_exponents{'T', {{"el", "0"}, {"eh", "1"}}};
constexpr Choice from_exponents{'F', {{"el", "0"}, {"eh", "1"}}};

constexpr Family mv[] = {
  {"<O>.<W> {d=x}, {a:x}, {b:x}",                          "dddd aaaa bbbb OWW 1101011",   {add_or_sub, lanes_up}},
  {"<O> {d=x}, {a:x}, {b:x}",                              "dddd aaaa bbbb O10 1011011",   {bitwise}},
  {"<O>.<W> {d=x}, {a:x}, {b:x}, {m:<W2>}",                "dddd aaaa bbbb mmmm WW O001",  {blend, lanes_down}},
  {"<O>.<W> {d=x}, {=<W3>}, {a:x}, {b:x}, {:vaddsign<S>}", "dddd aaaa bbbb WW OOO S0010",  {difference, lanes_down, sign}},
  {"<O>.bf16 {d=x}, {=r16}, {a:x}, {b:x}",                 "dddd aaaa bbbb O1 01100111",   {extreme}},
  {"<O>.<W> {m=<W2>}, {a:x}, {b:x}, {:vaddsign<S>}",       "mmmm aaaa bbbb OS WW010011",   {comparison, lanes_up, sign}},
  {"<O>.bf16 {m=mask}, {a:x}, {b:x}",                      "mmmm aaaa bbbb O0 01100111",   {comparison}},
  {"vabs_gtz.<W> {d=x}, {=<W3>}, {b:x}, {:vaddsign<S>}",   "dddd bbbb WWS1 0110010111",    {lanes_down, sign}},
  {"<O><W> {d=x}, {=<W3>}, {b:x}",                         "dddd bbbb WWO0 0001010111",    {negation, lanes_down}},
  {"veqz.<W> {m=<W2>}, {b:x}",                             "mmmm bbbb WW00 1001010111",    {lanes_up}},

  {"vshuffle {d=<T>}, {a:<T2>}, {b:<T2>}, {r:r}",          "dddd aaaa bbbb rrrrr TTTTT",   {shuffle_ends}},
  {"vshift {d=x}, {a:x}, {b:x}, {r:r}",                    "dddd aaaa bbbb rrrrr 10110"},
  {"vshift.align {d=x}, {a:x}, {s:s}, {b:x}, {:r30}",      "dddd aaaa bbbb ss 10100111"},
  {"vpush.hi.<E> {d=x}, {a:x}, {e:<E2>}",                  "dddd aaaa EEEEE EE 0111011",   {element}},
  {"vpush.lo.<E> {d=x}, {e:<E2>}, {b:x}",                  "dddd EEEEE bbbb EE 1111011",   {element}},
  {"vbcst.<E> {d=x}, {e:<E2>}",                            "dddd EEEEE EE 0 1110010111",   {element}},
  {"vbcstshfl.<E> {d=<T>}, {e:<E2>}, {:r29}",              "dddd EEEEE EE T 1010010111",   {element, shuffle_result}},
  {"vinsert.<E> {d=x}, {a:x}, <I>, {e:<E2>}",              "dddd aaaa I EEEEE EE 001011",  {element, insert_at}},
  {"vextract.<E> {e=<E2>}, {a:x}, <I>, {:vaddsign<S>}",    "EEEEE aaaa EE S IIIIIIIIII",   {element, extract_at, sign}},
  {"vextbcst.<W> {d=x}, {a:x}, <I>",                       "dddd aaaa WWW IIIIIIIIIII",    {broadcast_width, broadcast_at}},
  {"vextbcstshfl.<W> {d=x}, {a:x}, {i:r}, {:r29}",         "dddd aaaa iiiii WW 0011011",   {shuffled_width}},

  {"vmov {d=<T>}, {a:<T2>}",                               "TTTTTT TTTTTT TTTTTTTTTT",     {vector_ends}},
  {"vups.<T> {d=<T2>}, {a:<T3>}, {s:s}, {:upssign<S>}",    "TTTTT0 TTTTT ss S TTT00111",   {upshifted, sign}},
  {"vconv.fp32.bf16 {d=bm}, {a:w}",                        "ddddd0 aaaaa0 0110010111"},
  {"vconv.fp32.bf16 {d=cm}, {a:x}",                        "dddd00 aaaa11 0001010111"},
  {"<O> {d=w}, {a:bm}",                                    "ddddd aaaaa O1 1110010111",    {transcendental}},

  {"mov {d=set_by_m}, {a:read_by_m}",                      "ddddddd aaaaaaa 00000111"},
  {"mov.d<D> {d=r}, {a:read_by_m}",                        "dddddDD aaaaaaa D0101011",     {delay}},
  {"mov {d=set_by_m}, #{i:int}",                           "ddddddd iiiiiiiiiii 0101"},
  {"add.nc {d=set_by_m}, {a:r}, #{i:int}",                 "ddddddd aaaaa iiiiiiii 00"},
  {"add.nc {d=set_by_m}, {a:r}, {b:r}",                    "ddddddd aaaaa bbbbb 01010"},
  {"mov {d=<T>}, {a:<F>}",                                 "ddddT0 aaaaF0 0011100111",     {to_exponents, from_exponents}},
  {"mov {d=<T>}, {a:r}",                                   "ddddT0 aaaaa1 0011100111",     {to_exponents}},
  {"mov {d=r}, {a:<F>}",                                   "ddddd1 aaaaF0 0011100111",     {from_exponents}},
  {"mov {d=pair}, cntr",                                   "dddd 0000 0010 1001010111"},
  {"nopm",                                                 "0000 0000 0110 1001010111"},
};
