canon_add_pytest(cli tests/cli --ignore=tests/cli/test_streams.py)
canon_add_pytest(cli_streams tests/cli/test_streams.py)
set_tests_properties(cli_streams PROPERTIES LABELS threads)
