canon_add_gtest(mutator mutator_test.cpp)
target_link_libraries(mutator_test PRIVATE canon_mutator canon_test_support)

add_executable(conform_relay relay.c)
target_compile_definitions(conform_relay PRIVATE _POSIX_C_SOURCE=200809L)
# It is started thousands of times, and is not under test.
target_compile_options(conform_relay PRIVATE -fno-sanitize=all)
target_link_options(conform_relay PRIVATE -fno-sanitize=all)

canon_add_pytest(conform tests/conform -m "not many_runs")
set_tests_properties(conform PROPERTIES LABELS threads)
# A sanitized process takes ten times as long to start a child.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  canon_add_pytest(conform_proof tests/conform -m many_runs)
endif()
