canon_add_library_test(types result_test.cpp)
