"""Threads, re-entrancy, references and memory."""

import contextlib
import gc
import hashlib
import json
import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import bxm_canon as canon
import pytest

VALUE = [{"id": n, "name": f"é{n}", "tags": ["ab", 1.5]} for n in range(20_000)]
TEXT = json.dumps(VALUE).encode()
DATA = canon.from_text(TEXT)


def python(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


@pytest.fixture
def no_forced_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(interval)


def beside(call, other):
    """Repeats call() until another thread has run other(), which needs the GIL to be let go."""
    go, done = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: (go.wait(), other(), done.set()))
    thread.start()
    go.set()
    for _ in range(2000):
        result = call()
        if done.is_set():
            break
    else:
        pytest.fail("the GIL was never released")
    thread.join()
    return result


@pytest.mark.parametrize("function, argument", [
    *[(each, TEXT) for each in (canon.from_text, canon.fmt, canon.jcs, canon.hash_text)],
    *[(each, DATA) for each in (canon.check, canon.is_canonical, canon.to_text, canon.hash)],
    (canon.fingerprint, DATA),
    (canon.hash_lines, b"[1]\n" * 50_000),
    (canon.hash_value, VALUE),
    (lambda text: canon.diff_text(text, text), TEXT),
], ids=lambda each: getattr(each, "__name__", ""))
def test_large_input_releases_the_gil(no_forced_switches, function, argument):
    beside(lambda: function(argument), lambda: None)


@pytest.mark.parametrize("wrap", [lambda data: data, lambda data: memoryview(data).toreadonly()])
def test_a_buffer_that_changes_meanwhile_is_read_as_it_was(no_forced_switches, wrap):
    data = bytearray(DATA)
    digest = beside(lambda: canon.hash(wrap(data)), lambda: data.__setitem__(-1, 1))
    assert digest == hashlib.sha256(DATA).hexdigest()


def test_threads_get_their_own_results():
    def job(number):
        value = {"n": number, "part": VALUE[:number * 50]}
        text = json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        data = canon.encode(value)
        assert canon.from_text(text) == data and canon.to_text(data) == text
        assert canon.decode(data) == value
        assert canon.hash_text(text) == canon.hash_value(value) == hashlib.sha256(data).hexdigest()

    with ThreadPoolExecutor(40) as pool:
        list(pool.map(job, range(120)))


def test_python_may_exit_while_a_daemon_thread_is_in_a_call():
    python("""if True:
        import bxm_canon, threading, time
        def work():
            while True:
                bxm_canon.hash_text(bytearray(b"[" + b"1," * 50_000 + b"1]"), without="$[0]")
        for _ in range(4):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.05)
    """)


def test_python_code_that_runs_during_a_call_may_call_the_module():
    def paths():
        canon.hash_value(["other"] * 100, without="$[1]")
        yield "$[1]"

    def on_collection(phase, info):
        canon.diff_text("[5]", canon.to_text(canon.encode(canon.decode(b"\7\1\3\x0c"))))

    threshold = gc.get_threshold()
    gc.callbacks.append(on_collection)
    gc.set_threshold(1)
    try:
        for _ in range(20):
            assert canon.hash_value([1, 2], without=paths()) == canon.hash(b"\7\1\3\2")
            assert canon.diff_text("[1,2]", "[3]") == ["~ $[0] 1 -> 3", "- $[1] 2"]
            assert canon.decode(canon.encode(VALUE[:9])) == VALUE[:9]
    finally:
        gc.set_threshold(*threshold)
        gc.callbacks.remove(on_collection)


@pytest.mark.parametrize("data", [DATA, DATA[:-1]], ids=["good", "bad"])
def test_decode_leaves_the_collector_as_it_was(data):
    for switch, expected in (gc.disable, False), (gc.enable, True):
        switch()
        with contextlib.suppress(canon.CanonError):
            canon.decode(data)
        assert gc.isenabled() is expected


def test_no_reference_leaks():
    part = ["é", 10**10, 2.5, b"xy", bytearray(2), memoryview(b"abc")[::2], None, True]
    value = {"key": part, "k" * 70: {"ü": [[]] * 300}}
    data = canon.encode(value)
    text, path = canon.to_text(data), "".join(["$.", "key"])
    watched = [value, part, *part[1:6], data, text, path, canon.CanonError]
    arguments = [
        value, data, data[:-1], memoryview(data), bytearray(data), text, text[:-1], "[1]",
        [part, 2**64], [part, {1}], [part, "\ud800"], [part, float("nan")], {1: part},
    ]
    functions = [getattr(canon, name) for name in canon.__all__[2:]]

    def usage(rounds):
        for _ in range(rounds):
            for function in functions:
                for argument in arguments:
                    for extra in {}, {"without": [path]}, {"without": "?"}, {"b": "[2]"}:
                        with contextlib.suppress(ValueError, TypeError, OverflowError):
                            function(argument, **extra)
        gc.collect()
        return [sys.getallocatedblocks(), *map(sys.getrefcount, [None, True, *watched])]

    before = usage(3)
    growth = [new - old for new, old in zip(usage(60), before)]
    assert max(map(abs, growth)) < 30, growth


def test_claimed_counts_cost_no_memory():
    data = b"\x09" * (64 << 10)
    for _ in range(100):
        size = len(data)
        data = bytes([7, size & 127 | 128, size >> 7 & 127 | 128, size >> 14]) + data
    tracemalloc.start()
    try:
        with pytest.raises(canon.CanonError, match="unknown-tag"):
            canon.decode(data)
        assert tracemalloc.get_traced_memory()[1] < len(data)
    finally:
        tracemalloc.stop()


def test_a_str_keeps_no_copy_of_its_text():
    text = '"' + "é" * 1000 + '"'
    size = sys.getsizeof(text)
    canon.hash_text(text)
    assert sys.getsizeof(text) == size


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer has its own allocator")
def test_memory_is_given_back_after_a_huge_call_and_running_out_is_an_error():
    python("""if True:
        import bxm_canon, contextlib, resource
        def pages(column):
            with open("/proc/self/statm") as statm:
                return int(statm.read().split()[column]) * resource.getpagesize()

        text = b'"' + b"x" * (40 << 20) + b'"'
        data = bxm_canon.from_text(text)
        calls = [
            lambda: bxm_canon.hash_text(text),
            lambda: bxm_canon.hash_lines(text),
            lambda: bxm_canon.hash_value(text),
            lambda: bxm_canon.to_text(data),
            lambda: bxm_canon.encode([text, object()]),
        ]
        before = pages(1)
        for call in calls:
            with contextlib.suppress(TypeError):
                call()
            assert pages(1) - before < 8 << 20

        lists = b"\\7\\x80\\x80\\x80\\1" + b"\\7\\0" * (1 << 21)
        resource.setrlimit(resource.RLIMIT_AS, (pages(0) + (16 << 20),) * 2)
        for call in *calls, lambda: bxm_canon.decode(data), lambda: bxm_canon.decode(lists):
            try:
                call()
            except MemoryError:
                assert bxm_canon.decode(bxm_canon.encode([1])) == [1]
            else:
                raise AssertionError("no MemoryError")
    """)
