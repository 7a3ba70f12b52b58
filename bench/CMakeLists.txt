find_package(absl REQUIRED)
find_package(benchmark REQUIRED)
find_package(msgpackc-cxx REQUIRED CONFIGS msgpack-config.cmake)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(simdjson REQUIRED)

# The baselines are compiled for the CPU at hand. libcanon, and the code that calls it, is not.
add_library(bench_baselines OBJECT baseline_msgpack.cpp baseline_simdjson.cpp)
target_compile_options(bench_baselines PRIVATE -march=native)
target_link_libraries(bench_baselines PUBLIC
  canon::canon benchmark::benchmark msgpackc-cxx OpenSSL::Crypto simdjson::simdjson)

add_executable(canon-bench
  derived.cpp generated.cpp input.cpp main.cpp maker.cpp measure.cpp ours.cpp)
target_link_libraries(canon-bench PRIVATE bench_baselines absl::flags_parse)
# Debian's Abseil includes <ciso646>, and uses __COUNTER__.
target_compile_options(canon-bench PRIVATE -Wno-cpp -Wno-c2y-extensions)
target_compile_definitions(canon-bench PRIVATE
  CANON_BENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

# What the command's start-up is compared with: linked as usual, and as the command is.
add_executable(canon-bench-empty empty.cpp)
add_executable(canon-bench-empty-static empty.cpp)
target_link_options(canon-bench-empty-static PRIVATE -static-libstdc++ -static-libgcc)

if(BUILD_TESTING)
  canon_add_pytest(bench tests/bench)
endif()
