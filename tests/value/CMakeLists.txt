canon_add_library_test(value
  codec_test.cpp context_test.cpp edit_test.cpp value_test.cpp view_test.cpp writer_test.cpp)
