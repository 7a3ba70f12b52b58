"""The functions on text and bytes, and their arguments."""

import array
import ast
import hashlib
import inspect
import json
import mmap
import re
from pathlib import Path

import bxm_canon as canon
import pytest
from helpers import refusal

DATA = bytes.fromhex("08020161030401620302")


def sha256(spelled):
    return hashlib.sha256(bytes.fromhex(spelled)).hexdigest()


def test_any_buffer_of_bytes_is_input():
    mapped = mmap.mmap(-1, len(DATA))
    mapped.write(DATA)
    spread = bytes(byte for each in DATA for byte in (each, 9))
    for data in bytearray(DATA), memoryview(b"x" + DATA)[1:], memoryview(spread)[::2], mapped:
        assert canon.decode(data) == {"a": 2, "b": 1}
    mapped.close()  # fails while a view of it is held
    assert canon.from_text(bytearray(b'{"b":1,"a":2}')) == DATA


@pytest.mark.parametrize("call", [
    lambda: canon.decode("00"),
    lambda: canon.is_canonical(None),
    lambda: canon.check(1),
    lambda: canon.hash(array.array("i", [0])),
    lambda: canon.hash_text({"a": 1}),
    lambda: canon.encode(),
    lambda: canon.encode(1, 2),
    lambda: canon.diff_text("1"),
    lambda: canon.fmt("1", prety=True),
    lambda: canon.hash_value(1, ["$.a"]),
    lambda: canon.hash_value(1, without=[b"$.a"]),
    lambda: canon.hash_value(1, without=1),
    lambda: canon.hash_value(1, default=1),
    lambda: canon.hash_value(1, obj=1),
    lambda: canon.hash_value(1, form=None),
    lambda: canon.hash_value(1, threads=2),
    lambda: canon.hash_text("1", threads=2.0),
    lambda: canon.select(DATA, ["$.a"]),
])
def test_wrong_arguments(call):
    with pytest.raises(TypeError):
        call()


@pytest.mark.parametrize("call, words", [
    (lambda: canon.fmt("1", form="JCS"), "'jcs', 'matrix' or 'tuf'"),
    (lambda: canon.fmt("1", form="jcs", pretty=True), "pretty needs"),
    (lambda: canon.fmt("1", round_ints=True), "round_ints needs"),
    (lambda: canon.hash_text("1", threads=0), "threads must be"),
])
def test_options_that_make_no_sense(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_arguments_by_name_and_position():
    pretty = '{\n  "a": 2,\n  "b": 1\n}'
    assert canon.to_text(DATA, True) == canon.to_text(pretty=True, data=DATA) == pretty
    assert canon.fmt('{"b":1,"a":2}', pretty=True) == pretty
    assert canon.encode(obj=None) == canon.encode(**{"".join("obj"): None}) == b"\0"


def test_digests_are_the_hashes_as_bytes():
    expected = hashlib.sha256(DATA).digest()
    assert canon.digest(DATA) == canon.digest_value({"b": 1, "a": 2}) == expected
    assert canon.digest_text('{"b":1,"a":2}') == expected
    assert canon.digest_lines('{"b":1,"a":2}\n1') == [expected, bytes.fromhex(sha256("0302"))]


def test_loads_is_as_strict_as_from_text():
    value = canon.loads('{"b":[1,1.0,h"00"],"a":null}')
    assert repr(value) == "{'a': None, 'b': [1, 1.0, b'\\x00']}"
    assert refusal(canon.loads, '{"a":1,"a":2}').status == "text-duplicate-key"


def test_exact_floats():
    assert canon.loads("[0.10000000000000001]", exact_floats=True) == [0.1]
    assert canon.loads("[1767225600.123456789]") == [1767225600.1234567]
    error = refusal(canon.hash_text, "[1767225600.123456789]", exact_floats=True)
    assert (error.status, error.path) == ("text-inexact-float", "$[0]")


@pytest.mark.parametrize("threads", [2, 7, 2**40])
def test_threads_change_no_hash_and_no_error(threads):
    items = [{"name": "é,]" * 40, "id": n} for n in range(30_000)]
    text = json.dumps(items).encode()
    assert canon.hash_text(text, threads=threads) == canon.hash_value(items)
    bad = text.replace(b'"id": 29000', b'"id": 029000')
    error = refusal(canon.hash_text, bad, threads=threads)
    assert vars(error) == vars(refusal(canon.hash_text, bad)) and error.path == "$[29000].id"


def test_jcs():
    text = r'{"\uff5e":1,"b":2.0,"\ud83d\udc0d":-0.0,"aa":300000000000000000000}'
    assert canon.jcs(text).decode() == '{"aa":300000000000000000000,"b":2,"🐍":0,"～":1}'
    assert "round_ints=True" in str(refusal(canon.jcs, "9007199254741001"))
    assert canon.jcs("9007199254741001", round_ints=True) == b"9007199254741000"
    assert refusal(canon.jcs, 'h"00"').code == "text"


def test_fingerprint():
    # XXH3_128bits of one zero byte, from libxxhash.
    assert canon.fingerprint(b"\0") == "a6cd5e9392000f6ac44bdff4074eecdb"
    assert canon.fingerprint(DATA, without="$.a") == canon.fingerprint(b"\x08\1\1b\3\2")


@pytest.mark.parametrize("text, word", [
    ("[1,2,]", "trailing comma"),
    ("// note\n1", "comment"),
    ("{'a':1}", "quote"),
    ("[NaN]", "NaN"),
    ("[None]", "None"),
    ("```json\n1\n```", "fence"),
    ("[1]".encode("utf-16"), "UTF-16"),
    ('"é"'.encode("cp1252"), "UTF-8"),
    ('"x\ud9abz"', "UTF-8"),
    (" ", "empty"),
    ("1\n2\n", "hash_lines"),
    (DATA, "bytes"),
])
def test_text_refusals_name_their_cause(text, word):
    error = refusal(canon.hash_text, text)
    assert error.code == "text" and word in str(error) and error.line > 0


def test_text_in_place_of_bytes_is_recognized():
    assert "hash_text" in str(refusal(canon.hash, b'{"a":1}'))


def test_the_version_is_the_projects(source):
    version = re.search(r"project\(canon VERSION (\S+)", (source / "CMakeLists.txt").read_text())
    assert canon.__version__ == version[1]


def test_the_stubs_match_the_module():
    folder = Path(canon.__file__).parent
    assert (folder / "py.typed").is_file()
    stubs = {
        node.name: [argument.arg for argument in node.args.args + node.args.kwonlyargs]
        for node in ast.parse((folder / "_native.pyi").read_text()).body
        if isinstance(node, ast.FunctionDef)
    }
    functions = inspect.getmembers(canon._native, inspect.isbuiltin)
    assert stubs == {name: list(inspect.signature(each).parameters) for name, each in functions}
    public = {name for name in vars(canon) if not name.startswith("_")}
    assert set(canon.__all__) == {*public, "__version__"}
