# The examples are built as a user's program would be, on the shared library, with this build's
# compilers and flags.
canon_add_pytest(examples tests/docs)
set_tests_properties(examples PROPERTIES LABELS release-only)
set(linking "$<TARGET_FILE:canon> -Wl,-rpath,$<TARGET_FILE_DIR:canon> ${OPENSSL_CRYPTO_LIBRARY}")
set_property(TEST examples APPEND PROPERTY ENVIRONMENT
  "CANON_CC=${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}"
  "CANON_CXX=${CMAKE_CXX_COMPILER} ${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}"
  "CANON_LINK=${linking}")
