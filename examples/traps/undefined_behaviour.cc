#include "show.h"

extern "C" void trap(int sum, int count) { printf("mean %d\n", sum / count); }

extern "C" void repair(int sum, int count) { printf("mean %d\n", count == 0 ? 0 : sum / count); }
