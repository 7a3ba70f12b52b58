add_subdirectory(support)
canon_add_pytest(install tests/install)

# The binding tools of other languages read the C headers.
canon_add_test(c99 ${CMAKE_C_COMPILER} -std=c99 -pedantic-errors -Wall -Wextra -Werror -fsyntax-only
  -Iinclude -xc include/canon/canon.h include/bxm_canon.h)

# Each folder says what it tests. Some need an optional part of the build.
file(GLOB lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM lists REPLACE "/CMakeLists.txt$" "" OUTPUT_VARIABLE folders)
list(REMOVE_ITEM folders support install)
if(NOT CANON_BUILD_TOOLS)
  list(REMOVE_ITEM folders cli conform forms memo os properties)
endif()
if(NOT CANON_BUILD_PYTHON)
  list(REMOVE_ITEM folders python)
endif()
foreach(folder IN LISTS folders)
  add_subdirectory(${folder})
endforeach()
