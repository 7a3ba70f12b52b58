find_package(rapidcheck REQUIRED)
canon_add_gtest(properties properties_test.cpp)
target_link_libraries(properties_test PRIVATE canon_fuzz_targets rapidcheck)
# RapidCheck uses std::aligned_storage.
target_compile_options(properties_test PRIVATE -Wno-deprecated-declarations)

canon_add_gtest(replay replay_test.cpp)
target_link_libraries(replay_test PRIVATE canon_fuzz_targets canon_test_support canon_mutator)
