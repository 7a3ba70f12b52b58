"""Numbers with digits that a double cannot hold."""

import json
from decimal import Decimal

import pytest
from cli_support import hash_line, refusal

ONE, OTHER = "1767225600.123456701", "1767225600.123456789"


def test_a_hash_rounds(canon):
    assert canon("hash", "--lines", input=f"{ONE}\n{OTHER}").stdout == 2 * hash_line(float(ONE))


@pytest.mark.parametrize("words", [[], ["--key", "$[0]"], ["--without", "$[1]"]])
def test_uniq_drops_only_other_spellings(canon, words):
    kept = "".join(f"[{number}]\n" for number in [
        ONE, OTHER, "-" + ONE, repr(float(ONE)), "0.1", "0.0", "1e-400", "1e-99999999999",
        f'"{ONE}"', f'h"{ONE.encode().hex()}"'])
    dropped = "".join(f"[{number}]\n" for number in [
        ONE + "00", "17672256001234567010E-10", "0.001767225600123456701e+12", "0.10",
        "0.10000000000000001", "10e-401"])
    assert canon("uniq", *words, input=kept + dropped).stdout.decode() == kept


@pytest.mark.parametrize("words, expected", [
    (["--text"], f"~ $.t {ONE} -> {OTHER}\n"),
    (["--text", "--align"], f"~ $.t {ONE} -> {OTHER}\n"),
    (["--lines", "--key", "$.id"], f"~ id={ONE} $.t {ONE} -> {OTHER}\n"),
    (["--lines"], f'+ {{"id":{ONE},"t":{OTHER}}}\n- {{"id":{ONE},"t":{ONE}}}\n'),
])
def test_diff_reports_the_change(canon, files, words, expected):
    files(a=f'{{"id":{ONE},"t":{ONE}}}', b=f'{{"t":{OTHER},"id":{ONE}0}}')
    assert canon("diff", *words, "a", "b", status=1).stdout.decode() == expected
    assert canon("diff", *words, "--without", "$.t", "a", "b").stdout == b""


def test_a_patch_has_every_digit(canon, files):
    numbers = [f"{sign}1.23456789012345678901e{power}"
               for sign in ("", "-") for power in range(-9, 25)] + ["9007199254740993.0"]
    files(a="0", b=f"[{','.join(numbers)}]")
    done = canon("diff", "--text", "--patch", "a", "b", status=1)
    assert json.loads(done.stdout, parse_float=Decimal, parse_int=str)[0]["value"] == list(
        map(Decimal, numbers))


def test_a_later_fault_keeps_its_place(canon):
    assert refusal(canon("uniq", input=f"[{ONE},]", status=2)).startswith("<stdin>:1:23: ")


@pytest.mark.parametrize("words", [
    "fmt --write", "fmt --pretty --write", "fmt --lines --write", "fmt -o k", "fmt -o link",
    "jcs -o k", "encode -o k", "fmt --each $[*] -o k"])
def test_the_rounded_number_is_not_written_over_the_input(canon, files, tmp_path, words):
    files(k=f"[{ONE}]")
    (tmp_path / "link").symlink_to("k")
    message = refusal(canon(*words.split(), "k", status=2))
    assert message.startswith("k:1:2: ") and "another file" in message
    assert (tmp_path / "k").read_text() == f"[{ONE}]"


def test_other_spellings_are_rewritten(canon, files, tmp_path):
    files(k="[0.10000000000000001]")
    canon("fmt", "--write", "k")
    assert (tmp_path / "k").read_text() == "[0.1]\n"
