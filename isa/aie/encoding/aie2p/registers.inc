constexpr RegisterRow registers[] = {
  {File::scalar,        "r{i}",                            0, 31,   32},
  {File::scalar,        "r{2i+1}:r{2i}",                   0, 15,   64, "r{2i} r{2i+1}"},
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
  {File::vector,        "y{i}",                            0,  5, 1024, "x{2i} x{2i+1}"},
  {File::accumulator,   "bmll{i} bmlh{i} bmhl{i} bmhh{i}", 0,  4,  512},
  {File::accumulator,   "cml{i}",                          0,  4, 1024, "bmll{i} bmlh{i}"},
  {File::accumulator,   "cmh{i}",                          0,  4, 1024, "bmhl{i} bmhh{i}"},
  {File::accumulator,   "dm{i}",                           0,  4, 2048, "cml{i} cmh{i}"},
  {File::mask,          "q{i}",                            0,  3,  128},
  {File::sparse,        "qx{i}",                           0,  3,  640, "x{i} q{i}"},
  {File::sparse,        "qy{i}",                           0,  1, 1280, "qx{2i} qx{2i+1}"},
  {File::exponent,      "el{i} eh{i}",                     0, 11,   32},
  {File::block,         "ex{i}",                           0, 11,  576, "x{i} el{i} eh{i}"},
  {File::block,         "ey{i}",                           0,  5, 1152, "ex{2i} ex{2i+1}"},
  {File::block,         "qex{i}",                          0,  3,  704, "ex{i} q{i}"},
  {File::block,         "qey{i}",                          0,  1, 1408, "qex{2i} qex{2i+1}"},
  {File::fifo,          "lfl{i} lfh{i}",                   0,  1,  512},
  {File::fifo,          "lf{i}",                           0,  1, 1024, "lfl{i} lfh{i}"},
  {File::fifo,          "lfe sfl sfh",                     0,  0,  512},
  {File::fifo,          "sf",                              0,  0, 1024, "sfl sfh"},
  {File::special,       "sp lr ls le core_id",             0,  0,   20},
  {File::special,       "lc",                              0,  0,   32},
  {File::control,       "srssign{i} upssign{i} packsign{i} unpacksign{i} vaddsign{i}", 0, 1, 1},
  {File::control,       "crsat",                           0,  0,    2},
  {File::control,       "crrnd",                           0,  0,    4},
  {File::control,       "crsrsmode crupsmode crpacksize crunpacksize crscden crmcden", 0, 0, 1},
  {File::control,       "crfpmask crf2imask crf2fmask crf2bmask crfpnlfmask crfpcnvfl2fxmask "
                        "crfpcnvfx2flmask", 0, 0, 32},
  {File::status,        "srcarry",                         0,  0,    1},
  {File::status,        "srss0 srms0 srsrs_of srups_of srsparse_of srfifo_of srfifo_uf "
                        "srfpflags srf2iflags srf2fflags srf2bflags srfpnlf srfpcnvfl2fx "
                        "srfpcnvfx2fl", 0, 0, 32},
};

constexpr ClassRow classes[] = {
  {"r",    "r{i}=iiiii"},
  {"mask", "r{i+16}=iiii"},  // One bit for each lane.
  {"pair", "r{2i+1}:r{2i}=iiii"},
  {"p",    "p{i}=iii"},
  {"m",    "m{i}=iii"},
  {"dj",   "dj{i}=iii"},
  {"d2",   "d{i}=iii"},
  {"d3",   "d{i}/3d=ii"},
  {"s",    "s{i}=ii"},
  {"w",    "wh{i}=iiii0 wl{i}=iiii1"},
  {"x",    "x{i}=iiii"},
  {"y",    "y{i}=iii"},
  {"bm",   "bmll{i}=iii00 bmlh{i}=iii01 bmhl{i}=iii10 bmhh{i}=iii11"},
  {"cm",   "cml{i}=iii0 cmh{i}=iii1"},
  {"dm",   "dm{i}=iii"},
  {"q",    "q{i}=ii"},  // As Peano decodes it. Its encoder writes q3 for q1, and q0 for q2.
  {"qx",   "qx{i}=ii"},
  {"qy",   "qy{i}=i"},
  {"el",   "el{i}=iiii"},
  {"eh",   "eh{i}=iiii"},
  {"ex",   "ex{i}=iiii"},
  {"ey",   "ey{i}=iii"},
  {"qex",  "qex{i}=ii"},
  {"qey",  "qey{i}=i"},
  {"cr",   "crf2bmask=00000 crf2fmask=00010 crf2imask=00100 crfpmask=00110 crpacksize=01000 "
           "crrnd=01010 crsrsmode=01100 crsat=01110 crupsmode=10000 crunpacksize=10010 "
           "packsign{i}=i0001 srssign{i}=i0011 upssign{i}=i0101 unpacksign{i}=i0111 "
           "vaddsign{i}=i1001 crmcden=01011 crscden=11011"},

  // Scalars, as each slot names them.
  {"modifiers", "m{i}=iii0000 dn{i}=iii0100 dj{i}=iii1000 dc{i}=iii1100"},
  {"stored",    "modifiers r{i}=iiiii10 p{i}=iii0011 eh{i}=iiii001 el{i}=iiii101 lr=0000111"},
  {"streamed",  "r{i}=iiiii00 m{i}=iii0010 dn{i}=iii0110 dj{i}=iii1010 dc{i}=iii1110 p{i}=iii1101"},
  {"set_by_a",  "streamed lc=0010101"},
  {"set_by_x",  "r{i}=iiiii0 lc=000001"},
  {"set_by_s",  "dc{i}=iii000 dj{i}=iii001 dn{i}=iii010 m{i}=iii011 p{i}=iii100"},
  {"read_by_s", "r{i}=iiiii00 dc{i}=iii0001 dj{i}=iii0101 dn{i}=iii1001 m{i}=iii1101 p{i}=iii0010"},
  {"moved",     "modifiers r{i}=iiiii01 p{i}=iii0110 s{i}=ii01110 "
                "packsign{i}=i011110 srssign{i}=i111110 upssign{i}=i000011 unpacksign{i}=i100011 "
                "vaddsign{i}=i010011 crf2bmask=0110011 crf2fmask=1110011 crf2imask=0001011 "
                "crfpcnvfl2fxmask=1001011 crfpcnvfx2flmask=0101011 crfpmask=1101011 "
                "crfpnlfmask=0011011 crmcden=1011011 crpacksize=0111011 crrnd=1111011 "
                "crscden=0000111 crsrsmode=1000111 crsat=0100111 crupsmode=1100111 "
                "crunpacksize=0010111 "
                "srcarry=0000010 srf2bflags=0001010 srf2fflags=0010010 srf2iflags=0011010 "
                "srfpcnvfl2fx=0100010 srfpcnvfx2fl=0101010 srfpflags=0110010 srfpnlf=0111010 "
                "srfifo_of=1000010 srfifo_uf=1001010 srms0=1010010 srsrs_of=1011010 "
                "srss0=1100010 srsparse_of=1101010 srups_of=1110010"},
  // The special registers have one number as a source, and another as a destination.
  {"read_by_m", "moved core_id=1010111 lc=0110111 le=1110111 lr=0001111 ls=1001111 sp=0101111"},
  {"set_by_m",  "moved lc=1010111 le=0110111 lr=1110111 ls=0001111 sp=1001111"},

  // Registers of 512 bits. A shuffle cannot reach dm4.
  {"shuffled",  "bmll{i}=ii00 bmlh{i}=ii01 bmhl{i}=ii10 bmhh{i}=ii11"},
  {"fifo_half", "lfh{i}=i00 lfl{i}=i01 lfe=010 sfl=011 sfh=110"},
  {"any_512",   "bmll{i}=iii000 bmlh{i}=iii010 bmhl{i}=iii100 bmhh{i}=iii110 x{i}=iiii01 "
                "lfh{i}=i00011 lfl{i}=i01011 lfe=010011 sfl=011011 sfh=110011"},

  // The state of a load FIFO, and what takes a pop of so many bits.
  {"fifo_pointer",  "p{i}=i"},
  {"fifo_buffer",   "lf{i}=i"},
  {"fifo_position", "r{i+24}=i"},
  {"pop512", "x"},  {"pop544", "ex"},  {"pop576", "ex"},
  {"pop640", "qx{i}=ii00"},  {"pop704", "qex{i}=ii00"},
};
