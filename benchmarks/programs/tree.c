// A binary search tree: chains of dependent loads.
#include "programs.h"

enum { count = 20000, rounds = 30 };

struct node {
  uint32_t key;
  struct node *lower, *higher;
};
static struct node nodes[count];

static struct node** place_of(struct node** at, uint32_t key) {
  while (*at && (*at)->key != key) at = key < (*at)->key ? &(*at)->lower : &(*at)->higher;
  return at;
}

bool tree(void) {
  for (uint32_t seed = 1; seed <= rounds; ++seed) {
    struct node* root = 0;
    uint32_t state = seed;
    for (int i = 0; i < count; ++i) {
      nodes[i] = (struct node){.key = next_random(&state)};
      *place_of(&root, nodes[i].key) = &nodes[i];
    }
    state = seed;
    for (int i = 0; i < count; ++i) {
      if (*place_of(&root, next_random(&state)) != &nodes[i]) return false;
    }
  }
  return true;
}
