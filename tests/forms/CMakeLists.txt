canon_add_pytest(forms tests/forms --ignore=tests/forms/test_manual.py)
set_tests_properties(forms PROPERTIES LABELS release-only)

if(CANON_BUILD_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  canon_add_test(forms-manual
    ${Python_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider tests/forms/test_manual.py)
  set_tests_properties(forms-manual PROPERTIES LABELS release-only)
  set_property(TEST forms-manual APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
