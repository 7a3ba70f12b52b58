# The package bxm_canon. It is importable from python/ in the build tree; pip installs it.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

Python_add_library(canon_python MODULE WITH_SOABI
  call.cpp decoder.cpp encoder.cpp functions.cpp input.cpp module.cpp paths.cpp refusal.cpp)
set(package ${PROJECT_BINARY_DIR}/python/bxm_canon)
set_target_properties(canon_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_compile_options(canon_python PRIVATE -fno-plt)
target_link_libraries(canon_python PRIVATE canon::canon_static)
canon_link_runtime(canon_python)
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__native; local: *; };\n")
target_link_options(canon_python PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
# glibc ends a thread with the shared unwinder, and a private copy would abort on meeting it.
target_link_libraries(canon_python PRIVATE gcc_s)

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS bxm_canon/*.py bxm_canon/*.pyi bxm_canon/py.typed)
foreach(file IN LISTS files)
  configure_file(${file} ${package}/ COPYONLY)
endforeach()
install(TARGETS canon_python DESTINATION bxm_canon COMPONENT python EXCLUDE_FROM_ALL)
