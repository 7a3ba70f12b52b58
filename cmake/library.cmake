# libcanon, shared and static, from one set of objects.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(FastFloat REQUIRED)
find_package(dragonbox REQUIRED)
find_path(CANON_XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(CANON_SIMDE_INCLUDE simde/x86/sse2.h REQUIRED)

# Files named *.kernel.cpp are compiled once for each kernel; see src/wire/kernel.hpp.
file(GLOB sources CONFIGURE_DEPENDS src/wire/*.cpp src/text/*.cpp src/value/*.cpp)
file(GLOB c_api_sources CONFIGURE_DEPENDS capi/*.cpp)
set(kernel_sources ${sources})
list(FILTER kernel_sources INCLUDE REGEX "[.]kernel[.]cpp$")
list(REMOVE_ITEM sources ${kernel_sources})
list(APPEND sources ${c_api_sources})
set(kernels PORTABLE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  list(APPEND kernels AVX2 AVX512)
endif()

# What it takes to include the library's own headers, for the library and for tests of its parts.
add_library(canon_internal INTERFACE)
target_include_directories(canon_internal INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(canon_internal SYSTEM INTERFACE ${CANON_XXHASH_INCLUDE} ${CANON_SIMDE_INCLUDE})
target_link_libraries(canon_internal INTERFACE
  FastFloat::fast_float dragonbox::dragonbox OpenSSL::Crypto Threads::Threads)
if(CANON_PLAIN_KERNEL)
  list(APPEND kernels PLAIN)
  target_compile_definitions(canon_internal INTERFACE CANON_HAS_PLAIN_KERNEL)
endif()

# As one file, so that the C functions can inline the C++ ones, unless that is expressly turned off.
set(as_one_file ON)
if(DEFINED CMAKE_UNITY_BUILD)
  set(as_one_file ${CMAKE_UNITY_BUILD})
endif()

set(objects)
function(canon_add_objects name definition)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE canon_internal)
  target_compile_definitions(${name} PRIVATE ${definition})
  target_compile_options(${name} PRIVATE -fno-semantic-interposition -fno-jump-tables -falign-functions=64
    -falign-loops=32 $<$<CXX_COMPILER_ID:GNU>:-falign-jumps=32>)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${as_one_file} UNITY_BUILD_BATCH_SIZE 0
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

canon_add_objects(canon_objects CANON_VERSION="${PROJECT_VERSION}" ${sources})
foreach(kernel IN LISTS kernels)
  string(TOLOWER canon_${kernel} name)
  canon_add_objects(${name} CANON_KERNEL_${kernel} ${kernel_sources})
endforeach()

add_library(canon SHARED ${objects})
add_library(canon_static STATIC ${objects})
foreach(library IN ITEMS canon canon_static)
  add_library(canon::${library} ALIAS ${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME canon LINKER_LANGUAGE CXX)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # A project that has no C++ compiler cannot be asked for a C++ standard.
  target_compile_features(${library} INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_23>)
  target_link_libraries(${library} PRIVATE OpenSSL::Crypto Threads::Threads)
endforeach()
target_link_libraries(canon_static INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")

set(version_script ${PROJECT_SOURCE_DIR}/capi/canon.map)
set_target_properties(canon PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${version_script})
target_link_options(canon PRIVATE LINKER:--version-script=${version_script} LINKER:-Bsymbolic-functions)
if(CANON_STATIC_RUNTIME)
  canon_link_new_runtime_parts(canon)
endif()
