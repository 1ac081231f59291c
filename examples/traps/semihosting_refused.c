// Opens its own source on the host, which it can only with --files.
#include <stdio.h>

int main(void) {
  FILE* file = fopen("semihosting_refused.c", "r");
  printf("%s\n", file != NULL ? "opened" : "not opened");
  return file != NULL ? fclose(file) : 0;
}
