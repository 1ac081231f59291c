// The program that holds a reference. The reference's own source is included before this, and
// TILESIM_FUNCTION is the name of the function to call.
#define TILESIM_REFERENCE_MAIN
#include "call_reference.hpp"

int main(int, char** argv) { return tilesim_reference::serve(&TILESIM_FUNCTION, argv); }
