import sys


def test_the_module_earns_exact(canon, source):
    adapter = [sys.executable, source / "tests/python/adapter.py"]
    done = canon("conform", "--batch", "--claim", "exact", "--", *adapter, status=None)
    assert done.returncode == 0, done.stdout.decode()
