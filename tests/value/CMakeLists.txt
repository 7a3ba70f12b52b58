canon_add_library_test(value
  codec_test.cpp context_test.cpp edit_test.cpp hash_test.cpp options_test.cpp path_test.cpp
  value_test.cpp view_test.cpp writer_test.cpp)
