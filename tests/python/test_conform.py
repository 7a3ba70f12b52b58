import os
import sys


def test_the_module_earns_exact(canon, source, tmp_path):
    # Python starts once for each case, so it starts with as little as it can.
    quick = {name: value for name, value in os.environ.items() if name != "PYTHONMALLOC"}
    adapter = [sys.executable, "-S", source / "tests/python/adapter.py"]
    done = canon("conform", "--claim", "exact", "--", *adapter, env=quick, status=None)
    assert done.returncode == 0, done.stdout.decode()
