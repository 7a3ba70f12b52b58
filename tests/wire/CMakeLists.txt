canon_add_library_test(wire emitter_test.cpp vectors_test.cpp walk_test.cpp)
