# The library as one WebAssembly module, canon.wasm. scripts/build-js makes the npm package of it.
cmake_minimum_required(VERSION 4.4)
set(CMAKE_TOOLCHAIN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/wasm/toolchain.cmake)
project(canon_js LANGUAGES C CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
file(STRINGS ${root}/CMakeLists.txt project_line REGEX "^project[(]canon VERSION ")
string(REGEX MATCH "[0-9.]+" version "${project_line}")
set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/CMakeLists.txt)

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-O3 -flto -msimd128 -fignore-exceptions -Wall -Wextra -Wpedantic -Wshadow
  -Wconversion -Wno-sign-conversion -Wno-deprecated $<$<BOOL:${CANON_WERROR}>:-Werror>)
add_compile_definitions(NDEBUG CANON_KERNEL_PORTABLE CANON_VERSION="${version}")

# The library's other dependencies are headers too, and lie where Clang looks anyway.
file(GLOB dragonbox_folder /usr/include/dragonbox-*)
include_directories(${root}/include ${root}/src)
include_directories(SYSTEM wasm/include ${dragonbox_folder})

file(GLOB sources CONFIGURE_DEPENDS
  ${root}/src/wire/*.cpp ${root}/src/text/*.cpp ${root}/src/value/*.cpp ${root}/capi/*.cpp)
set(kernel_sources ${sources})
list(FILTER kernel_sources INCLUDE REGEX "[.]kernel[.]cpp$")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP library)
set_source_files_properties(${kernel_sources} PROPERTIES UNITY_GROUP kernel)

add_executable(canon ${sources} wasm/exports.c wasm/runtime.cpp wasm/sha256.cpp)
set_target_properties(canon PROPERTIES SUFFIX .wasm UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
math(EXPR stack "512 << 10")
# So that every address is a positive 32-bit integer in JavaScript.
math(EXPR most_memory "2 << 30")
# With the stack lowest, an overflow traps and overwrites nothing.
target_link_options(canon PRIVATE -O3 -flto -mexec-model=reactor --no-wasm-opt -Wno-deprecated
  LINKER:--strip-all,--stack-first,-z,stack-size=${stack},--max-memory=${most_memory})
