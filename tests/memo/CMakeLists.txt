set(threaded tests/memo/test_concurrency.py tests/memo/test_meddling.py)
list(TRANSFORM threaded PREPEND --ignore= OUTPUT_VARIABLE not_threaded)
canon_add_pytest(memo tests/memo ${not_threaded})
canon_add_pytest(memo-threads ${threaded})
set_tests_properties(memo-threads PROPERTIES LABELS threads)

canon_add_test(memo-stress ${PROJECT_SOURCE_DIR}/scripts/memo-stress --steps 120 $<TARGET_FILE:bxm-memo>)
