// The least that a C++ program does: load the standard library and set up its streams.
#include <iostream>

int main() { return 0; }
