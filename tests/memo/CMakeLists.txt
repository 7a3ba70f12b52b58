canon_add_pytest(memo tests/memo --ignore=tests/memo/test_concurrency.py)
canon_add_pytest(memo-concurrency tests/memo/test_concurrency.py)
set_tests_properties(memo-concurrency PROPERTIES LABELS threads)

canon_add_test(memo-stress ${PROJECT_SOURCE_DIR}/scripts/memo-stress --steps 120 $<TARGET_FILE:bxm-memo>)
