set(threaded tests/memo/test_concurrency.py tests/memo/test_tracing.py)
set(apart ${threaded} tests/memo/test_tools.py)
list(TRANSFORM apart PREPEND --ignore=)
canon_add_pytest(memo tests/memo ${apart})
canon_add_pytest(memo-tools tests/memo/test_tools.py)
canon_add_pytest(memo-threads ${threaded})
set_tests_properties(memo-threads PROPERTIES LABELS threads)

canon_add_test(memo-stress ${PROJECT_SOURCE_DIR}/scripts/memo-stress --steps 120 $<TARGET_FILE:bxm-memo>)
