canon_add_library_test(text explain_test.cpp jcs_test.cpp parser_test.cpp printer_test.cpp)

# A locale with a decimal comma, which the system need not have installed.
find_program(CANON_LOCALEDEF localedef REQUIRED)
set(locale ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
string(TOLOWER ${CMAKE_CXX_BYTE_ORDER} byte_order)
string(REPLACE _ - byte_order ${byte_order})
add_custom_command(OUTPUT ${locale}/LC_NUMERIC
  COMMAND ${CANON_LOCALEDEF} --${byte_order} -i de_DE -f ISO-8859-1 ${locale})
target_sources(text_test PRIVATE ${locale}/LC_NUMERIC)
target_compile_definitions(text_test PRIVATE CANON_LOCALES="${CMAKE_CURRENT_BINARY_DIR}")

set(CANON_NUMBER_LINES 1000000 CACHE STRING "Lines of the RFC 8785 number file to test, up to 100000000")
add_executable(number_file number_file.cpp)
target_link_libraries(number_file PRIVATE canon_test_support)
canon_add_test(number_file $<TARGET_FILE:number_file> ${CANON_NUMBER_LINES})
set_tests_properties(number_file PROPERTIES SKIP_RETURN_CODE 77)
