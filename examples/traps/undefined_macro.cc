extern "C" void width() {
#if WIDE_ROWS
  printf("64 columns\n");
#else
  printf("32 columns\n");
#endif
}
