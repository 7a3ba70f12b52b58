# The two kinds of test: GoogleTest programs for the library, pytest for commands.
find_package(GTest REQUIRED)
find_program(CANON_PYTEST NAMES pytest-3 pytest REQUIRED)
cmake_path(SET default_data NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/data)
set(CANON_DATA ${default_data} CACHE PATH "Public test files; see docs/testing.md")

# Every test is told where the public data, the source tree and the built commands are.
function(canon_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    CANON_DATA=${CANON_DATA}
    CANON_SOURCE=${PROJECT_SOURCE_DIR}
    CANON_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    PYTHONDONTWRITEBYTECODE=1)
endfunction()

# canon_add_gtest(NAME SOURCE...) builds NAME_test on the static library.
function(canon_add_gtest name)
  add_executable(${name}_test ${ARGN})
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name}_test PRIVATE canon::canon_static GTest::gtest_main)
  # Tests spend their time being compiled, not run.
  target_compile_options(${name}_test PRIVATE -O0)
  canon_add_test(${name} $<TARGET_FILE:${name}_test> --gtest_brief=1)
endfunction()

# canon_add_pytest(NAME ARGUMENT...), with paths relative to the source tree.
function(canon_add_pytest name)
  canon_add_test(${name} ${CANON_PYTEST} -q -rs -p no:cacheprovider ${ARGN})
endfunction()
