constexpr RegisterRow registers[] = {
  {File::scalar,        "r{i}",                            0, 31,   32},
  {File::scalar,        "r{2i+1}:r{2i}",                   8, 15,   64, "r{2i} r{2i+1}"},
  {File::pointer,       "p{i}",                            0,  7,   20},
  {File::modifier,      "m{i}",                            0,  7,   20},
  {File::size,          "dn{i}",                           0,  7,   20},
  {File::stride,        "dj{i}",                           0,  7,   20},
  {File::count,         "dc{i}",                           0,  7,   20},
  {File::descriptor_2d, "d{i}",                            0,  7,   80, "m{i} dn{i} dj{i} dc{i}"},
  {File::descriptor_3d, "d{i}/3d",                         0,  3,  160, "d{i} d{i+4}"},
  {File::shift,         "s{i}",                            0,  3,    6},
  {File::vector,        "wl{i} wh{i}",                     0, 11,  256},
  {File::vector,        "x{i}",                            0, 11,  512, "wl{i} wh{i}"},
  {File::vector,        "y{i}",                            2,  5, 1024, "x{2i} x{2i+1}"},
  {File::accumulator,   "amll{i} amlh{i} amhl{i} amhh{i}", 0,  8,  256},
  {File::accumulator,   "bml{i}",                          0,  8,  512, "amll{i} amlh{i}"},
  {File::accumulator,   "bmh{i}",                          0,  8,  512, "amhl{i} amhh{i}"},
  {File::accumulator,   "cm{i}",                           0,  8, 1024, "bml{i} bmh{i}"},
  {File::mask,          "ql{i} qh{i}",                     0,  3,   64},
  {File::mask,          "q{i}",                            0,  3,  128, "ql{i} qh{i}"},
  {File::sparse,        "qwl{i}",                          0,  3,  320, "ql{i} wl{i}"},
  {File::sparse,        "qwh{i}",                          0,  3,  320, "qh{i} wh{i}"},
  {File::sparse,        "qx{i}",                           0,  3,  640, "x{i} q{i}"},
  {File::special,       "sp lr ls le dp CORE_ID",          0,  0,   20},
  {File::special,       "lc",                              0,  0,   32},
  {File::control,       "crSat",                           0,  0,    2},
  {File::control,       "crRnd",                           0,  0,    4},
  {File::control,       "crSRSSign crUPSSign crPackSign crUnpackSign crVaddSign crSCDEn crMCDEn", 0, 0, 1},
  {File::control,       "crFPMask crF2IMask crF2FMask",    0,  0,   32},
  {File::status,        "srCarry",                         0,  0,    1},
  {File::status,        "srSS0 srMS0 srSRS_of srUPS_of srCompr_uf srSparse_of srFPFlags "
                        "srF2IFlags srF2FFlags", 0, 0, 32},
};

constexpr ClassRow classes[] = {
  {"r",     "r{i}=iiiii"},
  {"index", "r{i+16}=ii"},   // Of a lane.
  {"mask",  "r{i+16}=iii"},  // One bit for each lane.
  {"pair",  "r{2i+17}:r{2i+16}=iii"},
  {"p",     "p{i}=iii"},
  {"m",     "m{i}=iii"},
  {"dj",    "dj{i}=iii"},
  {"d2",    "d{i}=iii"},
  {"d3",    "d{i}/3d=ii"},
  {"s",     "s{i}=ii"},
  {"w",     "wl{i}=iiii0 wh{i}=iiii1"},
  {"w_mv",  "wl{2i}=00iii wl{2i+1}=01iii wh{2i}=10iii wh{2i+1}=11iii"},  // As the mv slot reads it.
  {"x",     "x{i}=iiii"},
  {"y",     "y{i+2}=ii"},
  {"am",    "amll{i}=iiii00 amlh{i}=iiii01 amhl{i}=iiii10 amhh{i}=iiii11"},
  {"bm",    "bml{i}=iiii0 bmh{i}=iiii1"},
  {"cm",    "cm{i}=iiii"},
  {"q",     "q{i}=ii"},
  {"qw",    "qwh{i}=ii0 qwl{i}=ii1"},
  {"qx",    "qx{i}=ii"},
  {"cr",    "crVaddSign=0000 crF2FMask=0001 crF2IMask=0010 crFPMask=0011 crMCDEn=0100 crPackSign=0101 "
            "crRnd=0110 crSCDEn=0111 crSRSSign=1000 crSat=1001 crUPSSign=1010 crUnpackSign=1011"},

  // Scalars, as each slot names them.
  {"general",  "r{i}=iiiii00 m{i}=00iii10 dn{i}=01iii10 dj{i}=10iii10 dc{i}=11iii10"},
  {"stored",   "general p{i}=iii1101 lr=0000101"},
  {"set_by_a", "general p{i}=iii1101 lc=0010101"},
  {"set_by_x", "r{i}=iiiii0 lc=000001"},
  {"moved",    "general p{i}=iii0011 s{i}=ii01011 "
               "ls=0000111 dp=0010111 lr=0100111 CORE_ID=0110111 le=1000111 lc=1010111 sp=1100111 "
               "crVaddSign=0000001 crF2FMask=0001001 crF2IMask=0010001 crFPMask=0011001 "
               "crMCDEn=0100001 crPackSign=0101001 crRnd=0110001 crSCDEn=0111001 "
               "crSRSSign=1000001 crSat=1001001 crUPSSign=1010001 crUnpackSign=1011001 "
               "srCarry=0000101 srCompr_uf=0001101 srF2FFlags=0010101 srF2IFlags=0011101 "
               "srFPFlags=0100101 srMS0=0101101 srSRS_of=0110101 srSS0=0111101 "
               "srSparse_of=1000101 srUPS_of=1001101"},

  // The ends of a move, which may be in either the vector or the accumulator file.
  {"to_256",   "amll{i}=iiii001 amlh{i}=iiii011 amhl{i}=iiii101 amhh{i}=iiii111 q{i}=ii00010 "
               "wl{2i}=00iii00 wl{2i+1}=01iii00 wh{2i}=10iii00 wh{2i+1}=11iii00"},
  {"from_256", "amll{i}=iiii00001 amlh{i}=iiii01001 amhl{i}=iiii10001 amhh{i}=iiii11001 q{i}=111ii0000 "
               "wl{2i}=110000iii wl{2i+1}=110001iii wh{2i}=110010iii wh{2i+1}=110011iii"},
  {"to_512",   "bml{i}=iiii01 bmh{i}=iiii11 x{i}=iiii00"},
  {"from_512", "bml{i}=iiii00000 bmh{i}=iiii10000 x{i}=11000iiii"},
  {"shuffled", "bml{i}=0iii1 bmh{i}=1iii1 x{i}=iiii0"},
};
