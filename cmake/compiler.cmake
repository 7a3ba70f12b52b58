# Stops with one line where the compiler, or the libstdc++ that it uses, is too old.
include(CheckSourceCompiles)
check_source_compiles(CXX [[
  #include <cstddef>
  #if __GNUC__ < 16 && __clang_major__ < 22 || defined __GLIBCXX__ && _GLIBCXX_RELEASE < 16
  #error
  #endif
  int main() {}
]] canon_compiler_is_recent)
if(NOT canon_compiler_is_recent)
  unset(canon_compiler_is_recent CACHE)
  message(FATAL_ERROR " libcanon needs GCC 16, or Clang 22 with GCC 16's libstdc++ (found: "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}). Set CC and CXX, and start a new build folder.")
endif()
