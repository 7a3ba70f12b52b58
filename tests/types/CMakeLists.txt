canon_add_gtest(types
  adapter_test.cpp distinct_test.cpp mappings_test.cpp read_test.cpp result_test.cpp)
# Each file has types of its own, under the names that suit it.
set_target_properties(types_test PROPERTIES UNITY_BUILD OFF)

canon_add_pytest(refused tests/types)
set_tests_properties(refused PROPERTIES LABELS release-only)
set_property(TEST refused APPEND PROPERTY ENVIRONMENT
  "CANON_CXX=${CMAKE_CXX_COMPILER} ${CMAKE_CXX_COMPILER_ARG1}")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  canon_add_gtest(reflect reflect_test.cpp)
  # Left out of the linter's list, since Clang cannot read it.
  set_target_properties(reflect_test PROPERTIES CXX_STANDARD 26 EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(reflect_test PRIVATE -freflection)
endif()
