find_package(Threads REQUIRED)
canon_add_gtest(limits allocation_test.cpp limits_test.cpp)
target_link_libraries(limits_test PRIVATE canon_test_support Threads::Threads)

# On its own, so that the build with ThreadSanitizer needs only this program.
canon_add_gtest(threads threads_test.cpp)
target_link_libraries(threads_test PRIVATE canon_internal)
set_tests_properties(threads PROPERTIES LABELS threads)

# Too large for CTest: scripts/record-results runs it.
add_executable(huge_document EXCLUDE_FROM_ALL huge_document.cpp)
target_link_libraries(huge_document PRIVATE canon::canon_static OpenSSL::Crypto)
