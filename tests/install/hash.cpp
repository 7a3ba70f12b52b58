#include <canon/canon.hpp>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::cout << canon::hash_text(argv[1])->hex() << '\n';
}
