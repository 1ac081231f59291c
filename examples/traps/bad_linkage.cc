extern "C" void greet() { printf("linked\n"); }
