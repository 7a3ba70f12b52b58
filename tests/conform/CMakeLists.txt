canon_add_gtest(mutator mutator_test.cpp)
target_link_libraries(mutator_test PRIVATE canon_mutator canon_test_support)

canon_add_pytest(conform tests/conform -m "not many_runs")
set_tests_properties(conform PROPERTIES LABELS threads)
# A sanitized process takes ten times as long to start a child.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  canon_add_pytest(conform_proof tests/conform -m many_runs)
endif()
