add_executable(capi_test api_test.c)
target_link_libraries(capi_test PRIVATE canon::canon_static)
target_compile_options(capi_test PRIVATE -O0)
target_compile_definitions(capi_test PRIVATE CANON_VERSION="${PROJECT_VERSION}")
canon_add_test(capi $<TARGET_FILE:capi_test>)

canon_add_pytest(exports tests/capi)
set_property(TEST exports APPEND PROPERTY ENVIRONMENT CANON_SHARED=$<TARGET_FILE:canon>)
