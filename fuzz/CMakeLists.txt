# See docs/testing.md.
find_package(simdjson REQUIRED)

# The second opinions. They link nothing of the library's.
add_library(canon_reference STATIC jsonpath.cpp model.cpp readers.cpp reference.cpp)
target_include_directories(canon_reference PUBLIC .)
target_link_libraries(canon_reference PRIVATE simdjson::simdjson)

add_library(canon_examiner STATIC examiner.cpp)
target_link_libraries(canon_examiner PUBLIC canon_reference canon_internal canon::canon_static)

# Every other source here belongs to the fuzz targets.
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources differential.cpp entry.cpp examiner.cpp jsonpath.cpp model.cpp readers.cpp
  reference.cpp)
add_library(canon_fuzz_targets STATIC ${sources})
target_link_libraries(canon_fuzz_targets PUBLIC canon_examiner)

add_executable(canon-fuzz differential.cpp)
target_link_libraries(canon-fuzz PRIVATE canon_examiner canon_mutator Threads::Threads)
canon_add_test(fuzz.damaged $<TARGET_FILE:canon-fuzz> damaged 2000000)
canon_add_test(fuzz.bytes $<TARGET_FILE:canon-fuzz> bytes 2)
canon_add_test(fuzz.telling $<TARGET_FILE:canon-fuzz> telling 5)

if(NOT CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  # Without libFuzzer these run briefly, and spend their time being compiled.
  set_source_files_properties(${sources} jsonpath.cpp model.cpp readers.cpp PROPERTIES COMPILE_OPTIONS -O0)
  return()
endif()

# Only the library's own branches should steer libFuzzer.
foreach(target IN ITEMS canon_reference canon_examiner canon_fuzz_targets canon_mutator canon-fuzz)
  target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link)
endforeach()

set(CANON_FUZZ_SECONDS 3 CACHE STRING "How long CTest runs each libFuzzer target")
add_custom_target(fuzzers)
file(GLOB names RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/corpus CONFIGURE_DEPENDS corpus/*)
foreach(name IN LISTS names)
  add_executable(fuzz-${name} entry.cpp)
  target_compile_definitions(fuzz-${name} PRIVATE CANON_FUZZ_TARGET=${name})
  target_link_libraries(fuzz-${name} PRIVATE canon_fuzz_targets)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})

  # What libFuzzer learns stays in the build folder.
  set(grown ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${grown})
  canon_add_test(libfuzzer.${name} $<TARGET_FILE:fuzz-${name}> ${grown} fuzz/corpus/${name}
    -dict=fuzz/tokens.dict -max_total_time=${CANON_FUZZ_SECONDS} -timeout=60 -verbosity=0
    -print_final_stats=1 -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/${name}-)
endforeach()
