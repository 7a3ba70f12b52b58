"""conform --form: what is left open, refusals, fuzzing, and vector files."""

import json
import re
import shlex
import sys

import pytest

from conform_support import results, script


@pytest.mark.parametrize("form", ["jcs", "matrix", "tuf"])
def test_what_is_left_open_is_no_failure(form, conform, source, form_vectors, tmp_path):
    """This adapter refuses all that it may, where the reference accepts it all."""
    refused = [case["text"] for case in form_vectors[form] if "may_refuse" in case]
    (tmp_path / "strict.py").write_text(
        f"import sys; sys.path.append({str(source / 'vectors')!r})\n"
        f"from forms_reference import answer, serve\nrefused = [t.encode() for t in {refused!a}]\n"
        "serve('batch', lambda form, t: (1, b'', '') if t in refused else answer(form, t))")
    report = conform([sys.executable, "strict.py"], "--batch", "--form", form, status=0)
    assert len(refused) > 10 and not report["obstacles"]


@pytest.mark.parametrize("form, fault", [
    ("matrix", "the last repeat wins"), ("tuf", "the last repeat wins"),
    ("matrix", "leading zeros"), ("tuf", "lone surrogates replaced")])
def test_a_fault_that_the_form_is_silent_on_is_none(form, fault, conform, python_adapter):
    for options in [], ["--fuzz", "300", "--seed", "1"]:
        conform(python_adapter(fault, form), "--batch", "--form", form, *options, status=0)


@pytest.mark.parametrize("line, status", [
    ("exit 1", 0), ("echo no >&2; exit 2", 0), ("exit 0", 1), ("exit 3", 1), ("exit 4", 1),
    ("kill -ABRT $$", 1)])
def test_a_refusal_is_an_exit_status(line, status, conform):
    conform(script(line), "--form", "tuf", "--only", "o4-a-half", status=status)


def test_refusing_everything_earns_nothing(conform):
    command = script('while read -r id _; do echo "$id 1"; done')
    assert conform(command, "--batch", "--form", "jcs", status=1)["level"] == "none"


def test_a_failure_can_be_repeated(shell):
    command = script('bxm-canon "$@" | tr 0 9')
    first = shell("bxm-canon conform --form jcs --only j10-minus-zero -- " + shlex.join(command))
    shown = dict(re.findall(r"^  (\w+(?: hand)?) +(.*)", first, re.M))
    assert shown["operation"] == "fmt --form jcs, for level output"
    assert (shown["input"], shown["expected"]) == ("[-0]", "refusal, or output [0]")
    assert shell(shown["by hand"]) == "[9]" and shell(shown["repeat"]) == first


def test_an_excerpt_cuts_no_character(conform, python_adapter):
    report = conform(python_adapter("UTF-16 order", "tuf"), "--batch", "--form", "tuf",
                     "--only", "o2-after-a-long-prefix", status=1)
    assert "(from byte" in report["text"] and "\\x" not in report["text"]


@pytest.mark.parametrize("form, fault, smallest", [
    ("jcs", "code point order", r'\{("[^"]{1,12}":0,?){2}\}'),
    ("jcs", "ties away from zero", r"\[[-+.\de]+\]"),
    ("jcs", "ill-formed UTF-8 replaced", r'\[".{1,4}"\]|\{".{1,4}":0\}'),
    ("jcs", "the last repeat wins", r'\{("[^"]*":0,?){2}\}'),
    ("matrix", "fractions cut", r"\[[-.\d]+\]"), ("tuf", "the escapes of JSON", r'\["\\.+"\]')])
def test_a_divergence_is_shrunk_saved_and_replayed(form, fault, smallest, conform, python_adapter,
                                                   tmp_path):
    options = ["--batch", "--form", form]
    command = python_adapter(fault, form)
    report = conform(command, *options, "--fuzz", "100000", "--seed", "5", status=1)
    assert f"--form {form} --vectors divergences-5.json" in report["text"]
    saved = json.loads((tmp_path / "divergences-5.json").read_text())
    text = saved[0].get("text") or bytes.fromhex(saved[0]["text_hex"]).decode("latin-1")
    assert re.fullmatch(smallest, text) or re.fullmatch(r'\{"[^"]{0,12}":[^,{[]+\}', text)
    options += ["--vectors", "divergences-5.json"]
    assert len(results(conform(command, *options, status=1), "fail")) == len(saved)
    conform(python_adapter("", form), *options, status=0)


def test_fuzzing_keeps_to_the_level(conform, python_adapter):
    conform(python_adapter("the last repeat wins", "jcs"), "--batch", "--form", "jcs",
            "--level", "refusal", "--fuzz", "600", "--seed", "5", status=0)


@pytest.mark.parametrize("options, vector, told", [
    ("--form cbor", {}, "canon, jcs, matrix or tuf"),
    ("--form jcs --claim exact", {}, "output, refusal or strict"),
    ("--form tuf --level strict", {}, "output or refusal"),
    ("--vectors f", {"form": "jcs", "text": "1", "output": "1"}, "but --form is canon"),
    ("--form jcs --vectors f", {"hex": "00"}, "but --form is jcs"),
    ("--form jcs --vectors f", {"form": "jcs", "text": "1"}, "'output' or the 'level'"),
    ("--form tuf --vectors f", {"form": "tuf", "text": "", "level": "strict"}, "the 'level'"),
    ("--form jcs --vectors f", {"form": "jcs", "text": "1", "output": "1", "may_refuse": 1},
     "true or false")])
def test_a_mistake_is_an_error(options, vector, told, canon, tmp_path):
    (tmp_path / "f").write_text(json.dumps([vector]))
    assert told in canon("conform", *options.split(), "--", "true", status=2).stderr.decode()
