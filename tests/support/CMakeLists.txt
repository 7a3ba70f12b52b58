# What the library's tests share. It needs no GoogleTest, so fuzzers can link it too.
add_library(canon_test_support STATIC allocations.cpp bytes.cpp files.cpp)
target_include_directories(canon_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(canon_test_support PUBLIC canon::canon_static OpenSSL::Crypto)
target_compile_options(canon_test_support PRIVATE -O0)
foreach(symbol IN ITEMS malloc calloc realloc _Znwm _Znam
    _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwmSt11align_val_t _ZnamSt11align_val_t)
  target_link_options(canon_test_support INTERFACE LINKER:--wrap=${symbol},--undefined=__wrap_${symbol})
endforeach()

canon_add_gtest(support support_test.cpp)
target_link_libraries(support_test PRIVATE canon_test_support)

add_library(canon_test_interfaces STATIC interfaces.cpp c_calls.c)
target_link_libraries(canon_test_interfaces PUBLIC canon_test_support)
target_compile_options(canon_test_interfaces PRIVATE -O0)

# canon_add_library_test(NAME SOURCE...) runs with the widest kernel that the CPU has, and again
# with each narrower one.
function(canon_add_library_test name)
  canon_add_gtest(${name} ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernel_test.cpp)
  target_link_libraries(${name}_test PRIVATE canon_test_interfaces canon_internal)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    foreach(kernel IN ITEMS avx2 portable)
      canon_add_test(${name}.${kernel} $<TARGET_FILE:${name}_test> --gtest_brief=1)
      set_property(TEST ${name}.${kernel} APPEND PROPERTY ENVIRONMENT CANON_KERNEL=${kernel})
      # Under sanitizers, the fuzzers try each kernel.
      set_tests_properties(${name}.${kernel} PROPERTIES LABELS release-only)
    endforeach()
  endif()
endfunction()
