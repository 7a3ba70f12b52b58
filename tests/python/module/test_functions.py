"""The functions on text and bytes, their arguments, and the documentation."""

import array
import ast
import doctest
import hashlib
import inspect
import mmap
import re
from pathlib import Path

import bxm_canon as canon
import pytest

DATA = bytes.fromhex("08020161030401620302")


def sha256(spelled):
    return hashlib.sha256(bytes.fromhex(spelled)).hexdigest()


def refusal(function, *arguments, **keywords):
    with pytest.raises(canon.CanonError) as caught:
        function(*arguments, **keywords)
    return caught.value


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
])
def test_wrong_arguments(call):
    with pytest.raises(TypeError):
        call()


def test_arguments_by_name_and_position():
    pretty = '{\n  "a": 2,\n  "b": 1\n}'
    assert canon.to_text(DATA, True) == canon.to_text(pretty=True, data=DATA) == pretty
    assert canon.fmt('{"b":1,"a":2}', pretty=True) == pretty
    assert canon.encode(obj=None) == b"\0"


def test_diff_text():
    before, after = '{"n":3,"tags":["a","b"]}', '{"n":4,"tags":["a"],"a key":null}'
    assert canon.diff_text(before, b=after) == [
        "~ $.n 3 -> 4", '- $.tags[1] "b"', '+ $["a key"] null']
    assert canon.diff_text(before, " " + before) == []
    assert refusal(canon.diff_text, "1", "  x").offset == 2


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


@pytest.mark.parametrize("without", ["$.sig", ["$.sig", "$.absent[3]"], {'$["sig"]'}])
def test_without(without):
    value, text = {"sig": 1, "item": {"sig": 2}}, '{"sig":1,"item":{"sig":2}}'
    expected = sha256("0801 046974656d 0801 03736967 0304")
    assert canon.hash_value(value, without=without) == expected
    assert canon.hash(canon.encode(value), without=without) == expected
    assert canon.hash_text(text, without=without) == expected
    assert canon.hash_lines(f"{text}\n{text}", without=without) == [expected] * 2


def test_what_is_left_out_is_still_checked():
    error = refusal(canon.hash_text, r'{"order":{"to":1,"t\u006f":2}}', without="$.order")
    assert (error.offset, error.path) == (17, "$.order.to")
    assert refusal(canon.hash, b"\x08\1\1a\3\x80\0", without="$.a").code == "overlong-varint"


@pytest.mark.parametrize("path", ["", "$", "sig", "$.a\0.b", "$.a[", '$["\ud800"]'])
def test_a_bad_path_is_refused_even_with_no_records(path):
    error = refusal(canon.hash_lines, "", without=["$.good", path])
    assert error.code == "bad-path" and ascii(path) in str(error)


def test_hash_lines():
    expected = [sha256("0302"), sha256("0603e280a8"), sha256("0700")]
    for text in '1\n"\u2028"\n[]\n', '\ufeff1\r\n\r\n \t\n\ufeff"\u2028"\r\n[]':
        assert canon.hash_lines(text) == canon.hash_lines(text.encode()) == expected
    assert canon.hash_lines("") == canon.hash_lines("\n \n") == []


def test_a_bad_record_has_its_place_in_the_block():
    error = refusal(canon.hash_lines, '1\n\n["é",x]\n2\n')
    assert (error.offset, error.line, error.column, error.path) == (9, 3, 6, "$[1]")
    assert str(error).startswith("text at byte 9: ") and "line 3, column 6" in str(error)
    assert "carriage return" in str(refusal(canon.hash_lines, "1\r2\r"))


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
    assert set(canon.__all__) == {*stubs, "CanonError", "__version__"}


def test_the_examples_in_the_documentation(source):
    pages = [source / "docs/python.md", *source.glob("README.md")]
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    examples = "\n".join(re.findall(r"^```pycon\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "documentation", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0 and attempted > 0
