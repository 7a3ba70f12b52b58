cmake_minimum_required(VERSION 3.25)
project(canon VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "BXM Canon: a binary encoding in which every value has exactly one encoding")

# A project that embeds this one gets the library and nothing else.
option(CANON_BUILD_TOOLS "Build bxm-canon and bxm-memo" ${PROJECT_IS_TOP_LEVEL})
option(CANON_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(CANON_BUILD_BENCH "Build the benchmarks" OFF)
option(CANON_BUILD_PYTHON "Build the Python module" OFF)
option(CANON_WERROR "Treat warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  option(CMAKE_UNITY_BUILD "Compile many files as one, which takes half the time" ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries go, under the prefix")
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
  # GCC 12 warns falsely of ordinary sums of strings (its bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  $<$<BOOL:${CANON_WERROR}>:-Werror>)

include(GNUInstallDirs)
include(cmake/library.cmake)

if(CANON_BUILD_TOOLS)
  add_subdirectory(src/os)
  add_subdirectory(src/cli)
  add_subdirectory(src/memo)
  add_subdirectory(src/conform)
endif()

if(CANON_BUILD_PYTHON)
  add_subdirectory(capi/python)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  include(cmake/testing.cmake)
  add_subdirectory(tests)
  if(CANON_BUILD_TOOLS)
    add_subdirectory(fuzz)
  endif()
endif()

if(CANON_BUILD_BENCH)
  add_subdirectory(bench)
endif()

if(CANON_INSTALL)
  include(cmake/install.cmake)
endif()
