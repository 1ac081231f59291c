// The lowest bits of a bundle give its length.
constexpr std::string_view formats[] = {
  // 2 bytes
  "nop 00000000000 0001",

  // 4 bytes
  "00000 lda 01 1001",  "00001 st 01 1001",  "00010 alu 001 1001",  "00011 mv 1 1001",
  "00111 ldb 0000001 1001",  "vec 00 1001",

  // 6 bytes
  "lda ldb 00001111 101",  "lda st 110 101",  "lda alu 0011 101",  "lda mv 01 101",
  "00000 ldb mv 00 101",  "00001 ldb st 000 101",  "00010 ldb alu 0000 101",
  "st alu 0111 101",  "lng 010 101",

  // 8 bytes
  "lda ldb st 11 0011",  "lda ldb alu 001 0011",  "st ldb alu 101 0011",
  "st 000000000 mv 00000000 0011",  "0000000000 alu mv 10000100 0011",  "nop 000000000 lng 00000100 0011",
  "00000 ldb 00000000000 vec 10 0011",  "st 00000000010 vec 10 0011",  "lda 00000000100 vec 10 0011",
  "00000 mv 00110 vec 10 0011",  "0000000000 alu 01 vec 10 0011",

  // 10 bytes
  "00000 ldb 00000 lng 00000011 1011",  "00000 ldb 00000 alu mv 10000011 1011",
  "lda 00000 lng 00001011 1011",        "lda 00000 alu mv 10001011 1011",
  "st 00000 lng 00010011 1011",         "st 00000 alu mv 10010011 1011",
  "00000 lng 0 vec 01 1011",            "00000 alu mv 1 vec 01 1011",
  "lda st 0000 mv 00101011 1011",  "st ldb 000000000 mv 01101011 1011",  "lda ldb 000000000 mv 11101011 1011",
  "lda st 00000000000 alu 111 1011",
  "lda 00000 alu 00 vec 10 1011",  "st 00000 alu 01 vec 10 1011",  "00000 ldb 00000 alu 10 vec 10 1011",
  "lda mv 00010 vec 00 1011",      "st mv 00100 vec 00 1011",      "00000 ldb mv 00110 vec 00 1011",
  "st ldb 00000000001 vec 00 1011",  "lda st 001001 vec 00 1011",  "lda ldb 00000011101 vec 00 1011",

  // 12 bytes
  "st ldb 00000 lng 00000011 0111",   "st ldb 00000 alu mv 10000011 0111",
  "lda st lng 00000111 0111",         "lda st alu mv 10000111 0111",
  "lda ldb 00000 lng 00001011 0111",  "lda ldb 00000 alu mv 10001011 0111",
  "lda lng 0 vec 00 0111",            "lda alu mv 1 vec 00 0111",
  "st lng 0 vec 01 0111",             "st alu mv 1 vec 01 0111",
  "ldb 0 lng 01010 vec 10 0111",      "ldb 0 alu mv 11010 vec 10 0111",
  "lda ldb st 0000 mv 00001111 0111",  "lda ldb 00000 alu st 000010011 0111",
  "lda st alu 00 vec 10 0111",  "st ldb 00000 alu 01 vec 10 0111",  "lda ldb 00000 alu 11 vec 10 0111",
  "lda ldb mv 00010 vec 10 0111",  "st ldb mv 00110 vec 10 0111",  "lda ldb st 001110 vec 10 0111",

  // 14 bytes
  "lda ldb lng 0 vec 00 1111",      "lda ldb alu mv 1 vec 00 1111",
  "st ldb lng 0 vec 01 1111",       "st ldb alu mv 1 vec 01 1111",
  "lda ldb lng 0 st 0000111 1111",  "lda ldb alu mv 1 st 0000111 1111",
  "lda ldb alu 00 st vec 10 1111",  "lda st 0000000000000001 mv vec 10 1111",

  // 16 bytes
  "ldb lda st lng 0 vec 0",  "ldb lda st alu mv 1 vec 0",
};
