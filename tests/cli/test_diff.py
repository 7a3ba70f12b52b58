"""diff of records, --align and --patch."""

import copy
import gzip
import json
import os
import random
from collections import Counter

import jsonpatch
import pytest
from cli_support import Terminal, encoded, json_lines, normal, random_value, read_until, refusal

KEYED = ["--lines", "--key", "$.id"]


@pytest.fixture
def diff(canon, files):
    def run(a, b, *words):
        files(a=a, b=b)
        done = canon("diff", *words, "a", "b", status=None)
        assert (done.returncode, done.stderr) == (1 if done.stdout else 0, b"")
        return done.stdout.decode().splitlines()

    return run


@pytest.fixture
def aligned(diff):
    return lambda a, b: diff(encoded(a), encoded(b), "--align")


@pytest.fixture(scope="module")
def exports():
    """Two shuffled exports too large to be spooled in memory, and the lines of their diff."""
    chance = random.Random(4)
    old = [{"id": n, "n": 0, "pad": "é" * 40} for n in range(20_000)]
    new = [dict(record, n=int(record["id"] % 7 == 0)) for record in old[300:]]
    new += [{"id": str(n)} for n in range(300)]
    chance.shuffle(old)
    chance.shuffle(new)
    lines = [f"~ id={record['id']} $.n 0 -> 1" if "n" in record
             else f"+ id={normal(record['id'])} {normal(record)}"
             for record in new if record.get("n", 1)]
    lines += [f"- id={record['id']} {normal(record)}" for record in old if record["id"] < 300]
    return old, new, lines


@pytest.mark.parametrize("jobs", ["1", "4"])
def test_by_key(diff, exports, jobs):
    old, new, lines = exports
    assert diff(json_lines(old), json_lines(new, normal), *KEYED, "-j", jobs) == lines


@pytest.mark.parametrize("path", ["$.rows[*]", "$.rows[:]"])
def test_by_key_inside_documents(diff, exports, path):
    old, new, lines = exports
    a, b = (json.dumps({"first": rows, "rows": rows}) for rows in (old, new))
    assert diff(a, b, "--each", path, "--key", "$.id") == lines


def test_an_input_that_cannot_be_read_again(canon, diff, files, tmp_path, exports):
    old, new, lines = exports
    assert diff(gzip.compress(json_lines(old), 1), json_lines(new), *KEYED) == lines
    piped = dict(input=json_lines(old), env={"TMPDIR": str(tmp_path)})
    assert canon("diff", *KEYED, "-", "b", status=1, **piped).stdout.decode().splitlines() == lines
    assert sorted(os.listdir(tmp_path)) == ["a", "b"]
    piped["env"] = {"TMPDIR": "absent"}
    assert "file in absent" in refusal(canon("diff", *KEYED, "-", "b", status=2, **piped))


def test_a_file_that_changes_before_it_is_read_again(start, files, tmp_path):
    files(a='{"id":1,"n":1}\n')
    process = start("diff", *KEYED, "a", "-")
    process.stdin.write(b'{"id":2}\n')
    read_until(process.stdout.fileno(), b"\n")
    files(a='{"id":1,"n":2}\n')
    assert b"changed while" in process.communicate(timeout=30)[1] and process.returncode == 2


def test_keys_of_several_parts(diff):
    a = '{"r":"eu","k":[1,2],"t":1,"v":1}\n{"r":"us","k":[1],"t":1}'
    b = '{"r":"us","k":[1],"t":2}\n{"r":"eu","k":[1,2],"t":2,"w":1}'
    words = ["--lines", "--key", "$.r", "--key", "$.k[*]", "--without", "$['t','r']"]
    assert diff(a, b, *words) == ['- r="eu" k[*]=1,2 $.v 1', '+ r="eu" k[*]=1,2 $.w 1']


@pytest.mark.parametrize("a, b, message", [
    ('{"id":1}\n\n{"id":1}', "", "a:3:1: repeated key id=1"),
    ('{"id":1}', '{"id":1}\n{"id":1,"n":2}', "b:2:1: repeated key id=1"),
    ("", '{"id":"x"}\n{"id":"x"}', 'b:2:1: repeated key id="x"'),
    ('{"id":1}\n{"ID":2}', "", "a:2:1: missing key $.id"),
    ("", "7", "b:1:1: missing key $.id"),
])
def test_bad_keys(canon, files, a, b, message):
    files(a=a, b=b)
    assert canon("diff", *KEYED, "a", "b", status=2).stderr.decode() == f"bxm-canon: {message}\n"


def test_keep_going(canon, files):
    files(a='{"id":1,"n":1}\noops\n{"id":2}', b='{"id":2}\n{"id":2,"n":1}\n{}\n{"id":1,"n":2}')
    done = canon("diff", *KEYED, "--keep-going", "a", "b", status=2)
    assert done.stdout == b"~ id=1 $.n 1 -> 2\n"
    assert [line.split()[1] for line in done.stderr.splitlines()] == [
        b"a:2:1:", b"b:2:1:", b"b:3:1:"]


def test_changes_far_larger_than_their_records(diff):
    key = "k" * 3000
    a, b = (json_lines([{"id": 0}, {"id": 1, key: [n] * 2000}, {"id": 2, "n": n}]) for n in (0, 1))
    assert diff(a, b, *KEYED) == [
        *(f"~ id=1 $.{key}[{i}] 0 -> 1" for i in range(2000)), "~ id=2 $.n 0 -> 1"]


def test_multisets(diff):
    chance = random.Random(5)
    a, b = ([random_value(chance, 2) for _ in range(15_000)] for _ in "ab")
    in_a, in_b = Counter(map(normal, a)), Counter(map(normal, b))
    expected = [f"- {text}" for text in (in_a - in_b).elements()]
    expected += [f"+ {text}" for text in (in_b - in_a).elements()]
    assert sorted(diff(json_lines(a), json_lines(b), "--lines")) == sorted(expected)
    assert diff(json_lines(a), json_lines(a[::-1], normal), "--lines") == []


@pytest.mark.parametrize("words", [["--text"], ["--lines"], KEYED])
def test_without_and_quiet(canon, diff, words):
    assert diff('{"id":1,"t":0.5}', '{"id":1,"t":2}', *words, "--without", "$.t") == []
    assert diff('{"id":1,"t":1}', '{"id":1,"t":2}', *words) != []
    assert canon("diff", *words, "-q", "a", "b", status=1).stdout == b""
    assert canon("diff", *words, "-q", "a", "a").stdout == b""


def test_without_on_bytes(diff):
    assert diff(encoded({"t": 1, "n": 1}), encoded({"t": 2}), "--without", "$.t") == ["- $.n 1"]


def test_color(canon, files):
    files(a='{"a":1,"\u202e":1}', b='{"a":2,"c":1}')
    plain = [b"~ $.a 1 -> 2", b'- $["\\u202e"] 1', b"+ $.c 1"]
    colored = b"".join(b"\x1b[%dm%s\x1b[m\n" % pair for pair in zip((33, 31, 32), plain))

    def shown(*words, **env):
        with Terminal() as terminal:
            canon("diff", "--text", *words, "a", "b", stdout=terminal.device, env=env, status=1)
            return terminal.shown()

    forced = canon("diff", "--text", "--color=always", "a", "b", status=1).stdout
    assert shown() == forced == colored
    assert shown(NO_COLOR="1") == shown(TERM="dumb") == shown("--color=never")
    assert shown("--color=never").splitlines() == plain


def test_one_insertion_is_one_line(aligned):
    rows = [{"id": n, "name": str(n)} for n in range(20_000)]
    assert aligned({"rows": rows}, {"rows": rows[1:]}) == [f"- $.rows[0] {normal(rows[0])}"]
    assert aligned(rows, rows[:7] + [None] + rows[7:]) == ["+ $[7] null"]


def test_a_changed_item_meets_its_old_self(aligned):
    a = [{"id": n, "name": str(n), "t": 0} for n in range(3)]
    assert aligned(a, [dict(item, t=1) for item in a[1:]]) == [
        f"- $[0] {normal(a[0])}", "~ $[0].t 0 -> 1", "~ $[1].t 0 -> 1"]


def longest_common(a, b):
    row = [0] * (len(b) + 1)
    for x in a:
        above, row = row, [0]
        for j, y in enumerate(b):
            row.append(above[j] + 1 if x == y else max(above[j + 1], row[j]))
    return row[-1]


def test_as_many_items_are_kept_as_can_be(aligned):
    chance = random.Random(6)
    a, b = ({f"k{n}": [chance.randrange(2 + n % 9) for _ in range(chance.randrange(25))]
             for n in range(300)} for _ in "ab")
    lost = Counter(line[4:line.index("[")] for line in aligned(a, b) if line[0] != "+")
    assert {key: len(a[key]) - lost[key] for key in a} == {
        key: longest_common(a[key], b[key]) for key in a}


@pytest.mark.parametrize("kinds", [2, 50, 10**9])
def test_many_edits_in_a_long_array(canon, aligned, kinds):
    chance = random.Random(7)
    a = [chance.randrange(kinds) for _ in range(40_000)]
    b = list(a)
    for _ in range(700):
        b.insert(chance.randrange(len(b)), b.pop(chance.randrange(len(b))))
    assert len(aligned(a, b)) <= 1500
    patch = json.loads(canon("diff", "--patch", "a", "b", status=1).stdout)
    assert jsonpatch.apply_patch(a, patch) == b


def test_a_rare_item_that_moves_far_does_not_mislead(aligned):
    chance = random.Random(8)
    a = [chance.randrange(2) for _ in range(20_000)]
    b = [item for i, item in enumerate(a) if i % 25]
    assert len(aligned(["x", *a], [*b, "x"])) < 900


def mutated(chance, value):
    if chance.random() < 0.15:
        return random_value(chance, 2)
    if isinstance(value, dict):
        return {key: mutated(chance, part) for key, part in value.items() if chance.random() < 0.9}
    if isinstance(value, list):
        return [mutated(chance, item) for item in value for _ in range(chance.choice([0, 1, 1, 2]))]
    return value


def test_an_independent_library_applies_the_patch(canon, files):
    chance = random.Random(9)
    many = {str(n): random_value(chance, 4) for n in range(1500)}
    changed = {key: mutated(chance, value) for key, value in many.items()}
    for a, b in [(many, changed), (changed, many), (many, many), ({"a": 1}, [1]), ([1], [1.0])]:
        files(a=json.dumps(a), b=json.dumps(b))
        done = canon("diff", "--text", "--patch", "a", "b", status=int(normal(a) != normal(b)))
        assert normal(jsonpatch.apply_patch(copy.deepcopy(a), json.loads(done.stdout))) == normal(b)


def test_a_patch_with_parts_left_out(canon, files):
    files(a='[{"t":1}]', b='[{"t":2,"n":1}]')
    done = canon("diff", "--text", "--patch", "--without", "$[*].t", "a", "b", status=1)
    assert json.loads(done.stdout) == [{"op": "add", "path": "/0/n", "value": 1}]


@pytest.mark.parametrize("words, word", [
    ([], "bytes"), (["--without", "$[0]"], "indexes"), (["--lines"], "does not go with")])
def test_patches_that_would_be_wrong(canon, files, words, word):
    files(a="[1]", b='[h"00"]')
    assert word in refusal(canon("diff", "--text", "--patch", *words, "a", "b", status=2))


def test_the_deepest_values(diff):
    a, b = (b"\x07\x01" * 512 + encoded(n) for n in (1, 2))
    assert diff(a, b, "--align") == ["~ $" + "[0]" * 512 + " 1 -> 2"]
