"""--each: records from inside one document."""

import json
import random
import subprocess

import pytest
from cli_support import (encoded, hash_line, json_lines, normal, peak_memory, random_value,
                         read_until, refusal)

ROWS = ["--each", "$.rows[*]"]
LONG = ",".join(['{"a":[1,"]"]}'] * 60_000)  # several reads


@pytest.fixture(scope="module")
def rows():
    chance = random.Random(2)
    return [random_value(chance) for _ in range(12_000)] + ["x" * 600_000, 1]


@pytest.mark.parametrize("indent, jobs", [(None, "1"), (1, "3")])
def test_it_gives_what_lines_does(canon, rows, indent, jobs):
    document = {"a": {"rows": [0]}, "before": rows, "d": {"x": "{[", "rows": rows}, "after": rows}
    text = json.dumps(document, indent=indent)

    def output(*words, given=text):
        return canon(*words, "--each", "$.d['rows'][*]", "-j", jobs, input=given).stdout

    assert output("hash") == b"".join(map(hash_line, rows))
    assert output("encode") == b"".join(map(encoded, rows))
    assert output("fmt") == output("decode", given=encoded(document)) == json_lines(rows, normal)
    assert output("get", "$.a") == json_lines(
        [row["a"] for row in rows if isinstance(row, dict) and "a" in row], normal)
    assert output("check") == b"ok -\n"
    kept = map(json.loads, output("uniq").splitlines())
    assert list(map(normal, kept)) == list(dict.fromkeys(map(normal, rows)))


@pytest.mark.parametrize("path, text, expected", [
    ("$[*]", "\ufeff [ 1 ,\r\n[2] ]\r\n", "1 [2]"),
    ("$.*", "[1]", "1"),
    ("$[*]", "[ ]", ""),
    ("$.a[*]", '{"a": {}}', ""),
    ("$.a[*]", '{"\\u0061" : [1], "\\\\": "\\\\", "b": -0.0}', "1"),
    ("$.a[*]", '{"z": [0], "a": {"y": 1, "\\u0078": 2}}', "2 1"),
    ("$[1].a[*]", '[{"a": [1]}, {"a": [2, 3]}]', "2 3"),
    ("$[0][*]", "[[1, 2], [3]]", "1 2"),
    ("$[*].a[*]", '[{"a": [1]}, {"a": [2]}, {}]', "1 2"),
    ("$[::-1]", '[1, h"00", 3]', '3 h"00" 1'),
    ("$..a", '{"a": {"a": 1}}', '{"a":1} 1'),
    ("$[0,0]", "[1]", "1 1"),
    ("$", "\ufeff7 ", "7"),
])
def test_paths(canon, path, text, expected):
    assert canon("fmt", "--each", path, input=text).stdout.decode().split() == expected.split()


def test_a_pipe_may_cut_the_document_anywhere(start):
    process = start("fmt", *ROWS)
    for byte in b'{"x\\"":["]",{"rows":[]}],"rows" :[ "\\\\" ,':
        process.stdin.write(bytes([byte]))
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.003)
    assert read_until(process.stdout.fileno(), b"\n") == b'"\\\\"\n'
    assert process.communicate(b"2]}", timeout=30) == (b"2\n", b"")


@pytest.mark.parametrize("path", ["$.rows[*]", "$.rows[0:]"])
def test_records_keep_their_spelling(canon, path):
    text = '{"other": -0.0, "rows": [20000000000000000000, {"b": 1,\n "a": "x y"}]}'
    assert canon("jcs", "--each", path, input=text).stdout.startswith(b"20000000000000000000\n")
    done = canon("uniq", "--each", path, "--keep-going", input=text, status=2)
    assert done.stdout == b'20000000000000000000\n{"b":1,"a":"x y"}\n'
    assert b"<stdin>:1:26: record 1: text at byte 25: " in done.stderr


@pytest.mark.parametrize("path", ["$.row[*]", "$.n[*]", "$..row", "$[1][*]"])
def test_a_path_that_matches_nothing_is_an_error(canon, path):
    assert "matches nothing" in refusal(
        canon("hash", "--each", path, input='{"rows": [1], "n": 2}', status=2))


# ^ marks the fault.
@pytest.mark.parametrize("text, word", [
    ("^", "empty"),
    ('{"rows":[1,^]}', "trailing comma"),
    ('{"rows":[1,^,2]}', "expected a value"),
    ('{"rows":[1 ^2]}', "expected ','"),
    ('{"rows":[1,^\ufeff2]}', "U+FEFF"),
    ('{"rows":[1^}}', "expected ','"),
    ('{"rows":[1,23^', "ends"),
    ('{"rows":[1,"a,^', "ends"),
    ('{"rows":[1]^', "ends"),
    ('{"rows":[1],^"rows":[2]}', "duplicate key"),
    ('{"rows":[1]}\n^{"rows":[2]}', "one a line"),
    ('{"a":1 ^"rows":[1]}', "expected ','"),
    ("{^rows:[1]}", "quote"),
    ('{"rows":[\n{"é":[1,^]}]}', "(at $[\"é\"])"),
    ('{"rows":[@,\n"é",{"a":1,^"a":2},@]}', "record 60002: "),
    ('{"rows":[@],\n"é":^None}', "None"),
    ('{"a":[@,\n^None,@],"rows":[1]}', "None"),
    ('{"a":[@,^],"rows":[1]}', "trailing comma"),
    ('{"rows":[1],"a":[@^', "ends"),
])
def test_a_fault_anywhere_in_the_document_is_found(canon, files, text, word):
    before, after = text.replace("@", LONG).split("^")
    files(doc=before + after)
    message = canon("hash", *ROWS, "doc", status=2).stderr.decode()
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    assert message.startswith(f"bxm-canon: doc:{line}:{column}: ") and word in message
    assert f"at byte {len(before.encode())}: " in message


def test_a_record_that_may_be_cut_is_not_used(canon):
    assert canon("fmt", *ROWS, input='{"rows":[1,23', status=2).stdout == b"1\n"


def test_damaged_documents_are_judged_as_they_are_whole(canon):
    chance = random.Random(3)
    for _ in range(150):
        text = json.dumps({"a": random_value(chance, 1), "rows": [[1], {"b": ","}, 2], "z": [3]})
        at = chance.randrange(len(text))
        text = text[:at] + chance.choice(["", *'[]{},:"\\ 1']) + text[at + chance.randrange(2):]
        whole = canon("get", "--text", "$.rows[*]", input=text, status=None)
        each = canon("fmt", *ROWS, input=text, status=2 if whole.returncode else 0)
        assert whole.returncode or each.stdout == whole.stdout, text


def test_max_size_applies_to_each_record(canon):
    text = f'{{"rows":[{LONG},"{"x" * 2_000_000}"]}}'
    done = canon("fmt", *ROWS, "--max-size=13", input=text, status=2)
    assert done.stdout.count(b"\n") == 60_000 and b"larger than 13 bytes" in done.stderr


def test_an_endless_input_is_refused(canon):
    assert ":1:1: " in refusal(canon("hash", *ROWS, "/dev/zero", status=2))


@pytest.mark.parametrize("name", [b"rows", b"other"])
def test_memory_does_not_grow_with_an_array(start, no_sanitizer, name):
    process = start("hash", *ROWS, "-j2", stdout=subprocess.DEVNULL)
    process.stdin.write(b'{"%s":[' % name)

    def peak_after(megabytes):
        for _ in range(megabytes):
            process.stdin.write(b'{"b":"%s","a":[1,2]},' % (b"x" * 481) * 2000)
        return peak_memory(process)

    early = peak_after(8)
    assert peak_after(40) - early < 8 << 20
