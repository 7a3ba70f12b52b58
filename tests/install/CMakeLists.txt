# A project that uses libcanon, in the one language USER_LANGUAGE. scripts/check-install builds it.
cmake_minimum_required(VERSION 4.4)
project(user LANGUAGES ${USER_LANGUAGE})

if(CANON_URL)
  # Asking for tests of its own must not bring in libcanon's.
  include(CTest)
  include(FetchContent)
  FetchContent_Declare(canon GIT_REPOSITORY ${CANON_URL} GIT_TAG ${CANON_COMMIT})
  FetchContent_MakeAvailable(canon)
else()
  find_package(canon REQUIRED)
endif()

set(source $<IF:$<STREQUAL:${USER_LANGUAGE},C>,hash.c,hash.cpp>)
add_executable(shared ${source})
target_link_libraries(shared PRIVATE canon::canon)
add_executable(static ${source})
target_link_libraries(static PRIVATE canon::canon_static)
