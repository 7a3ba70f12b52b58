"""Threads, re-entrancy, references and memory."""

import collections
import contextlib
import dataclasses
import enum
import gc
import hashlib
import json
import os
import sys
import sysconfig
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import bxm_canon as canon
import pytest
from helpers import python

VALUE = [{"id": n, "name": f"é{n}", "tags": ["ab", 1.5]} for n in range(20_000)]
TEXT = json.dumps(VALUE).encode()
DATA = canon.from_text(TEXT)
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
needs_the_gil = pytest.mark.skipif(FREE_THREADED, reason="there is no GIL")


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


@needs_the_gil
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


@needs_the_gil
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


@pytest.mark.skipif(not FREE_THREADED, reason="there is always a GIL")
def test_the_gil_stays_off():
    python("import bxm_canon, sys; assert not sys._is_gil_enabled()")


def test_values_that_other_threads_change_meanwhile():
    python("""if True:
        import bxm_canon as canon, dataclasses, itertools, sys, threading
        sys.setswitchinterval(1e-5)
        Row = dataclasses.make_dataclass("Row", ["item"])
        items, table, raw, row = [], {}, bytearray(), Row([])
        shared, done = [items, table, raw, row, {0}], threading.Event()

        def change():
            for n in itertools.takewhile(lambda n: not done.is_set(), itertools.count()):
                items.append(["é" * 9 + str(n), {0}])
                table[f"k{n}"] = row.item = [str(n)]
                raw.extend(b"x" * 99)
                if n % 50 == 0:
                    items.clear(), table.clear(), raw.clear()

        def read(number):
            for _ in range(400):
                data = canon.encode(shared, default=list, without=f"$[1].x{number % 2}")
                seen = canon.decode(data)
                assert all(item[0].startswith("é" * 9) and item[1] == [0] for item in seen[0])
                assert all(value == [key[1:]] for key, value in seen[1].items())
                assert seen[2] == b"x" * len(seen[2])
                assert canon.hash_value(seen) == canon.hash(data)

        writer = threading.Thread(target=change)
        readers = [threading.Thread(target=read, args=[n]) for n in range(4)]
        for thread in writer, *readers:
            thread.start()
        for thread in readers:
            thread.join()
        done.set()
    """)


def test_depth_512_on_the_smallest_stack_that_a_thread_can_have():
    # Python itself needs more than that to free such a value, so the main thread keeps them.
    python("""if True:
        import bxm_canon as canon, dataclasses, threading
        Link = dataclasses.make_dataclass("Link", ["b"])
        texts = ["[" * 512 + "1" + "]" * 512, '{"b":' * 512 + '1' + ',"a":1}' * 512]
        chain, kept = 1, []
        for _ in range(512):
            chain = Link(chain)

        def work():
            for text in texts:
                data = canon.from_text(text)
                value = canon.decode(data)
                other = text.replace("1", "2")
                kept.extend([value, canon.loads(text), canon.select(data, "$.*")])
                kept.append(canon.diff(data, canon.from_text(other)) + canon.diff(data, b"\\0"))
                assert canon.diff_text(text, other) and canon.fmt(text, pretty=True)
                for options in {}, {"form": "jcs"}, {"form": "tuf"}, {"without": "$..a"}:
                    assert canon.dumps(value, **options).decode() == canon.fmt(text, **options)
                    assert canon.is_in_form(canon.to_text(data, **options), **options)
                    digest = canon.hash(data, **options)
                    assert canon.hash_value(value, **options) == digest
                    assert canon.hash_text(text, **options) == digest
                    assert canon.hash_lines((text + "\\n") * 20, **options) == [digest] * 20
                for function, bad in [
                    (canon.encode, [value]), (canon.hash_text, f"[{text}]"), (canon.fmt, text[:-1]),
                    (canon.decode, data[:-1]), (canon.decode, data + data),
                    (canon.check, b"\\7\\1" + data),
                ]:
                    try:
                        function(bad)
                    except canon.CanonError:
                        continue
                    raise AssertionError(function)
            kept.append(canon.hash_value(chain))

        threading.stack_size(STACK)
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()
        assert kept[-1] == canon.hash_text(texts[1], without="$..a")
    """.replace("STACK", str(smallest_stack())))


def smallest_stack():
    for size in range(32 << 10, 1 << 20, 4 << 10):
        with contextlib.suppress(ValueError):
            threading.stack_size(threading.stack_size(size))
            return size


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
    member, row = enum.Enum("Kind", {"A": "a"}).A, dataclasses.make_dataclass("Row", ["key"])(part)
    objects = [row, {member: member}, collections.UserDict(value), collections.OrderedDict(value)]
    watched = [*objects, member, value, part, *part[1:6], data, text, path, canon.CanonError]
    arguments = [
        value, data, data[:-1], memoryview(data), bytearray(data), text, text[:-1], "[1]",
        [part, 2**64], [part, {1}], [part, "\ud800"], [part, float("nan")], {1: part},
        objects, [*objects, {1}], collections.UserDict({1: part}),
    ]
    functions = [each for name, each in vars(canon).items() if name[0].islower()]
    extras = [{}, {"without": [path]}, {"without": "?"}, {"b": "[2]"}, {"b": data}, {"path": path},
              {"form": "jcs"}, {"default": list}, {"default": abs}]

    def usage(rounds):
        for _ in range(rounds):
            for function in functions:
                for argument in arguments:
                    for extra in extras:
                        with contextlib.suppress(ValueError, TypeError, OverflowError):
                            function(argument, **extra)
        gc.collect()
        return [sys.getallocatedblocks(), *map(sys.getrefcount, [None, True, *watched])]

    before = usage(3)
    growth = [new - old for new, old in zip(usage(40), before)]
    assert max(map(abs, growth)) < 20, growth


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
    canon.hash_value({text: text})
    canon.hash_value({text: text}, without="$.a")
    assert sys.getsizeof(text) == size


@pytest.mark.skipif("LD_PRELOAD" in os.environ, reason="a sanitizer has its own allocator")
def test_memory_is_given_back_after_a_huge_call_and_running_out_is_an_error():
    python("""if True:
        import bxm_canon, contextlib, resource, sysconfig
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
        # A free-threaded Python has reserved the room for its own objects already.
        if not sysconfig.get_config_var("Py_GIL_DISABLED"):
            calls += [lambda: bxm_canon.decode(data), lambda: bxm_canon.decode(lists)]
        resource.setrlimit(resource.RLIMIT_AS, (pages(0) + (16 << 20),) * 2)
        for call in calls:
            try:
                call()
            except MemoryError:
                assert bxm_canon.decode(bxm_canon.encode([1])) == [1]
            else:
                raise AssertionError("no MemoryError")

        # These run out part-way, when they have taken all that there is.
        wide = b"[" + b"1," * 400_000 + b"1]"
        deep = b"[" * 500 + wide + b"]" * 500
        for call in lambda: bxm_canon.fmt(deep, True), lambda: bxm_canon.diff_text(wide, "[]"):
            with contextlib.suppress(MemoryError):
                call()
                raise AssertionError("no MemoryError")
            bytes(12 << 20)
    """)
