# The package bxm_canon. It is importable from python/ in the build tree; pip installs it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

Python_add_library(canon_python MODULE WITH_SOABI
  decoder.cpp encoder.cpp functions.cpp input.cpp module.cpp refusal.cpp)
set(package ${PROJECT_BINARY_DIR}/python/bxm_canon)
set_target_properties(canon_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_compile_options(canon_python PRIVATE -fno-plt)
# The library's symbols stay inside, so another libcanon in the process cannot stand in for them.
target_link_libraries(canon_python PRIVATE canon::canon_static)
target_link_options(canon_python PRIVATE LINKER:--exclude-libs,ALL)

foreach(file IN ITEMS __init__.py _native.pyi py.typed)
  configure_file(bxm_canon/${file} ${package}/${file} COPYONLY)
endforeach()
install(TARGETS canon_python DESTINATION bxm_canon COMPONENT python EXCLUDE_FROM_ALL)
