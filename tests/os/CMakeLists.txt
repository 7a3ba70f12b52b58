canon_add_gtest(os capture_test.cpp ${PROJECT_SOURCE_DIR}/src/tools/conform/capture.cpp read_test.cpp)
target_link_libraries(os_test PRIVATE canon_os)
set_tests_properties(os PROPERTIES LABELS threads)
