// libcanon.so must use this program's C++ runtime, and no copy of its own.
#include <canon/canon.hpp>
#include <cstdlib>
#include <exception>
#include <string>

namespace {
int allocations = 0;
}

void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

int main() {
  if (!canon::format_text(R"(["too long to be kept inside a string"])")) return 1;
  if (allocations == 0) return 2;
  try {
    (void)*canon::format_text("[");
  } catch (const canon::Exception&) {
    return std::uncaught_exceptions() == 0 ? 0 : 3;
  }
  return 4;
}
