#include <cstdint>

extern "C" void reference(const int64_t* from, int64_t* to, int64_t size) {
  for (int64_t i = 0; i < size * size; ++i) to[i] = from[i % size * size + i / size];
}
