canon_add_gtest(os capture_test.cpp read_test.cpp)
target_link_libraries(os_test PRIVATE canon_os)
set_tests_properties(os PROPERTIES LABELS threads)
