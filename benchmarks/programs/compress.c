// Lempel-Ziv compression and back: hashing, and byte loads and stores.
#include <string.h>

#include "programs.h"

enum { size = 1 << 19, shortest = 4, longest = 255, hash_bits = 12 };
static uint8_t text[size + longest], packed[2 * size], unpacked[size + longest];
static int latest[1 << hash_bits];

/// Random words from a small vocabulary.
static void write_text(uint32_t state) {
  for (int at = 0; at < size;) {
    uint32_t word = next_random(&state) % 1000 + 1;
    for (int left = word % 8 + 2; left > 0; --left) text[at++] = 'a' + next_random(&word) % 26;
    text[at++] = ' ';
  }
}

/// A token is 0 and a byte, or a length and two bytes of distance.
static const uint8_t* pack(uint8_t* to) {
  memset(latest, 0, sizeof latest);
  for (int at = 0; at < size;) {
    uint32_t next;
    memcpy(&next, &text[at], sizeof next);
    int* const slot = &latest[next * 2654435761U >> (32 - hash_bits)];
    const int distance = at - *slot;
    *slot = at;
    int length = 0;
    if (distance > 0 && distance <= UINT16_MAX) {
      while (length < longest && text[at + length] == text[at + length - distance]) ++length;
    }
    if (length < shortest) {
      *to++ = 0;
      *to++ = text[at++];
    } else {
      *to++ = length;
      *to++ = distance;
      *to++ = distance >> 8;
      at += length;
    }
  }
  return to;
}

static void unpack(const uint8_t* from, const uint8_t* end) {
  for (uint8_t* to = unpacked; from < end;) {
    int length = *from++;
    if (length == 0) {
      *to++ = *from++;
      continue;
    }
    for (const uint8_t* old = to - (from[0] | from[1] << 8); length > 0; --length) *to++ = *old++;
    from += 2;
  }
}

bool compress(void) {
  for (uint32_t seed = 1; seed <= 5; ++seed) {
    write_text(seed);
    unpack(packed, pack(packed));
    if (memcmp(text, unpacked, size) != 0) return false;
  }
  return true;
}
