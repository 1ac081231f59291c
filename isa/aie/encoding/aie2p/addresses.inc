// The addressing modes, which are the same in the lda, ldb and st slots. Each gives a part of the
// mnemonic, and the last operands. Its argument is the scale of its immediate.

constexpr Choice address{'A', {
  {"|[{p:p}, {m:dj}]",     "ppp mmm0 00"},
  {"|[{p:p}, #{i:int*$}]", "ppp iiii 01"},
  {"|[{p+p}], {m:m}",      "ppp mmm0 10"},
  {"|[{p+p}], #{i:int*$}", "ppp iiii 11"},
  {".2d|[{p+p}], {m+d2}",  "ppp mmm1 00"},
  {".3d|[{p+p}], {m+d3}",  "ppp 0mm1 10"}}};

constexpr Choice pointer_step{'A', {
  {"|{m:m}", "mmm0 10"}, {"|#{i:int*64}", "iiii 11"}, {".2d|{m+d2}", "mmm1 00"}, {".3d|{m+d3}", "0mm1 10"}}};
