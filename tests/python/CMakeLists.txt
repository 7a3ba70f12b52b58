# These run on the interpreter that the module was built for.
find_package(Python REQUIRED COMPONENTS Interpreter)
function(canon_add_python_test name)
  canon_add_test(${name} ${Python_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider ${ARGN})
  # The debug allocator catches overruns, and use of Python's memory without the GIL.
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONMALLOC=debug)
endfunction()

canon_add_python_test(python tests/python/module tests/python/test_docs.py)
if(CANON_BUILD_TOOLS)
  canon_add_python_test(python-conform tests/python/test_conform.py)
  canon_add_python_test(python-dask tests/python/test_dask_example.py)
endif()
