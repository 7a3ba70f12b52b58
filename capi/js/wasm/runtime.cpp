// What the C and C++ libraries would ask of an operating system. With these the module needs no
// WASI host.
//
// The module has no C++ exceptions. Under its C API the library throws only for lack of memory;
// here that throws in JavaScript instead, which then discards the instance.
#include <sys/types.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <new>

extern "C" [[noreturn, clang::import_module("host"), clang::import_name("outOfMemory")]] void
out_of_memory();

namespace {

[[gnu::constructor]] void install_new_handler() { std::set_new_handler(out_of_memory); }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtime's own names
extern "C" {
void* __cxa_allocate_exception(std::size_t /*size*/) noexcept { out_of_memory(); }
void __cxa_throw(void* /*exception*/, void* /*type*/, void* (* /*destroy*/)(void*)) {
  __builtin_trap();
}
// The one thread never ends.
int __cxa_thread_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) {
  return 0;
}
void __abort_message(const char* /*format*/, ...) { __builtin_trap(); }
char* getenv(const char* /*name*/) { return nullptr; }
// snprintf links in stderr, which nothing writes to.
size_t __stdio_write(FILE* /*file*/, const unsigned char* /*data*/, size_t /*size*/) { return 0; }
off_t __stdio_seek(FILE* /*file*/, off_t /*offset*/, int /*whence*/) { return -1; }
int __stdio_close(FILE* /*file*/) { return 0; }
}

void std::__libcpp_verbose_abort(const char* /*format*/, ...) noexcept { __builtin_trap(); }
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
