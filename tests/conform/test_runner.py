"""conform: its protocol, reports and options, with adapters that misbehave."""

import json
import os
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from planted_faults import FAULTS
from planted_form_faults import FORM_FAULTS
from conform_support import results, script

NULL = ["--only", "b2-null"]


@pytest.mark.parametrize("line, told", [
    ("exit 0", "output nothing"), ("exit 1", "exit 1 without"),
    ("echo nan at byte 0 >&2; exit 2", "refusal nan"), ("kill -SEGV $$", "signal 11")])
@pytest.mark.many_runs
def test_a_constant_adapter_earns_nothing(line, told, conform):
    report = conform(script(line), "--claim", "bytes", status=1)
    assert report["level"] == "none" and told in report["text"]


@pytest.mark.parametrize("line, seconds, told", [
    ("exec sleep 100", "1", "no answer in 1 s"), ("exec yes", "60", "output without end"),
    ("exec yes >&2", "60", "output without end")])
def test_a_killed_one_earns_nothing_and_leaves_nothing(line, seconds, told, conform, tmp_path):
    command = script(f"setsid sleep 100 & echo $$ $! >> pids; {line}")
    report = conform(command, "--timeout", seconds, "-j", "10", status=1)
    assert report["level"] == "none" and told in report["text"]
    assert "skipped after 10 had to be killed" in report["obstacles"]["bytes"]
    pids = (tmp_path / "pids").read_text().split()
    assert pids and not [pid for pid in pids if Path("/proc", pid).exists()]


@pytest.mark.parametrize("message, exit, status", [
    ("negative-zero at byte 0", 1, 0), ("tool: x: negative-zero at byte 0: why", 2, 0),
    ("error at byte 9: negative-zero at byte 0", 1, 0), ("negative-zero at byte 0", 4, 1),
    ("negative-zero at byte 0", 0, 1), ("negative-zero at byte 1", 1, 1), ("negative-zero", 1, 1),
    ("not-negative-zero at byte 0", 1, 1), ("nan at byte 0, negative-zero at byte 0", 1, 1),
    ("negative-zero at byte 18446744073709551616", 1, 1)])
def test_what_counts_as_a_refusal(message, exit, status, conform):
    command = script(f"echo '{message}' >&2; exit {exit}")
    conform(command, "--only", "r7-negative-zero", status=status)


def test_an_operation_that_is_not_offered_blocks_its_level(conform, python_adapter):
    command = script("sed -u 's/ ..code / other /' | " + shlex.join(python_adapter()) + " batch")
    report = conform(command, "--batch", status=0)
    assert report["level"] == "bytes" and "encode is not offered" in report["obstacles"]["text"]
    assert "SKIP  T1 " in report["text"]
    conform(command, "--batch", "--fuzz", "5", status=0)
    conform(script("exit 3"), *NULL, status=1)


def test_a_filter_blocks_the_claim(conform, binary):
    report = conform([binary("bxm-canon")], "--only", "r7", "--only", "b2-*e", "--claim", "bytes",
                     status=1)
    assert len(results(report, "pass")) == 5 and "filtered out" in report["text"]


def test_a_failure_says_where_and_how_to_repeat_it(shell):
    command = script('bxm-canon "$1" | sed \'s/63$/62/\'')
    first = shell("bxm-canon conform --only n4-a-tie-with-even-below -- " + shlex.join(command))
    shown = dict(re.findall(r"^  (\w+(?: hand)?) +(.*)", first, re.M))
    assert shown["input"] == "04 40 57 54 ca 80 00 00 00"
    assert shown["expected"] == r"output 93.32485961914063\n"
    assert shown["got"] == r"output 93.32485961914062\n"
    assert shown["differs"] == "first at byte 16: expected 33, got 32"
    assert shell(shown["by hand"]) == "93.32485961914062\n"
    assert shell(shown["repeat"]) == first


def test_reports_survive_any_output(conform, tmp_path):
    (tmp_path / "junk").write_bytes(b"]]><&\"'\x00\x1b[2J\xff\xef\xbf\xbf\xef\xbf\xbe\xc2\x9b\xe2")
    command = [*script("cat junk; cat junk >&2"), b"\xff\x1b<"]
    report = conform(command, *NULL, "--junit", "report.xml", status=1)
    assert not re.search("[\0\x1b\x9b]", report["text"])
    suite = ElementTree.parse(tmp_path / "report.xml").getroot()
    assert (suite.get("failures"), int(suite.get("tests"))) == ("1", len(report["cases"]))
    assert "]]><&" in suite.find("testcase[@name='b2-null']/failure").text


def test_junit_has_what_the_schema_of_jenkins_requires_and_no_more(canon, python_adapter):
    """The names are those of junit-10.xsd, in its xUnit plugin."""
    done = canon("conform", "--batch", "--form", "tuf", "--only", "O*", "--junit", "-", "--",
                 *python_adapter("UTF-16 order", "tuf"), status=1)
    suite = ElementTree.fromstring(done.stdout)
    assert {(element.tag, *sorted(element.attrib)) for element in suite.iter()} == {
        ("testsuite", "errors", "failures", "name", "skipped", "tests"), ("properties",),
        ("property", "name", "value"), ("testcase", "classname", "name"), ("failure", "message"),
        ("skipped", "message")}
    assert [int(suite.get(count)) for count in ("tests", "failures", "errors", "skipped")] == [
        len(suite.findall(f".//{tag}")) for tag in ("testcase", "failure", "error", "skipped")]


def test_a_report_on_standard_output_stands_alone(canon):
    done = canon("conform", *NULL, "--json", "-", "--", "true", status=1)
    assert json.loads(done.stdout)["level"] == "none"


def test_known_failures(conform, python_adapter, tmp_path):
    command = python_adapter("only plus infinity")
    first = conform(command, "--batch", "--only", "R6", status=1)
    ids = [case["id"] for case in results(first, "fail")]
    (tmp_path / "known").write_text("\ufeff# note\r\n\r\n " + " # why\r\n".join(ids))
    known = ["--batch", "--known-failures", "known"]
    report = conform(command, *known, "--only", "R6", status=0)
    assert [case["id"] for case in results(report, "known-failure")] == ids
    mended = conform(python_adapter(), *known, "--only", "R6", status=1)
    assert [case["id"] for case in results(mended, "fail")] == ids
    assert "listed as a known failure" in mended["text"]


@pytest.mark.parametrize("case, level, line", [
    ("b2-null", "bytes", '[ $1 = decode ] && echo nil || "$0" $1'),
    ("r7-negative-zero", "text", "echo negative-zero at byte 9 >&2; exit 1")])
def test_a_known_failure_above_the_level(case, level, line, conform, binary, tmp_path):
    (tmp_path / "known").write_text(case)
    options = ["--known-failures", "known", "--only", case, "--level", level]
    report = conform(["sh", "-c", line, binary("bxm-canon")], *options, status=0)
    assert [each["id"] for each in results(report, "pass")] == [case]
    assert "listed as a known" in conform([binary("bxm-canon")], *options, status=1)["text"]


def test_known_failures_earn_no_level(conform, python_adapter, tmp_path):
    command = python_adapter("only plus infinity")
    failed = results(conform(command, "--batch", "--level", "bytes", status=1), "fail")
    (tmp_path / "known").write_text("\n".join(case["id"] for case in failed))
    known = ["--batch", "--known-failures", "known"]
    assert conform(command, *known, "--level", "bytes", status=0)["level"] == "none"
    conform(command, *known, "--claim", "bytes", status=1)


def test_a_divergence_is_shrunk_saved_and_replayed(conform, python_adapter, tmp_path):
    command = python_adapter("negative zero allowed")
    report = conform(command, "--batch", "--fuzz", "100000", "--seed", "5", "--level", "bytes",
                     status=1)
    assert "--vectors divergences-5.json" in report["text"]
    saved = json.loads((tmp_path / "divergences-5.json").read_text())
    assert "048000000000000000" in [case["hex"] for case in saved]
    replay = ["--batch", "--vectors", "divergences-5.json"]
    assert len(results(conform(command, *replay, status=1), "fail")) == len(saved)
    mended = python_adapter()
    assert conform(mended, *replay, status=0)["level"] == "none"
    conform(mended, *replay, "--claim", "bytes", status=1)


@pytest.mark.parametrize("lost", ["--save", "--json", "--junit"])
def test_a_file_that_cannot_be_written_costs_no_other(lost, canon, tmp_path):
    files = {"--save": "saved", "--json": "json", "--junit": "junit", lost: "absent/file"}
    options = [word for pair in files.items() for word in pair]
    done = canon("conform", "--fuzz", "1", "--seed", "7", *options, "--", "true", status=2)
    assert done.stderr == b"bxm-canon: absent/file: No such file or directory\n"
    assert b"seed 7" in done.stdout and len(os.listdir(tmp_path)) == 2
    assert (b"are saved" in done.stdout) == (lost != "--save")


def test_fuzzing_what_offers_nothing_fails(conform):
    conform(script("exit 3"), "--fuzz", "5", status=1)


@pytest.mark.parametrize("options, file, told", [
    ("--claim all", "", "bytes, text or exact"), ("--only Z9", "", "no case has"),
    ("--seed 1", "", "needs --fuzz"), ("--fuzz 1 --seed x", "", "whole number"),
    ("--fuzz 1 --claim bytes", "", "is for vectors"),
    ("--vectors f --json f", "[]", "two purposes"),
    ("--known-failures f --junit ./f", "", "two purposes"),
    ("--json new --junit ./new", "", "two purposes"),
    ("--known-failures f", "b2-null\nnone", "f:2: no case has the id 'none'"),
    ("--known-failures f", "b\0", "UTF-16"), ("--vectors f", "[]", "one or more"),
    ("--vectors f", '[{"hex":"00"},]', "trailing comma"),
    ("--vectors f", '[{"hex":"00"},{"hex":"0"}]', "$[1]: 'hex' must be pairs"),
    ("--vectors f", '[{"hex":"09"}]', "unknown-tag"), ("--vectors f", "[1]", "a vector is a map"),
    ("--vectors f", '[{"hex":"09","error":"bad"}]', "not an error code"),
    ("--vectors f --vectors f", '[{"hex":"00"}]', "two vectors")])
def test_a_mistake_is_an_error(options, file, told, canon, tmp_path):
    (tmp_path / "f").write_text(file)
    assert told in canon("conform", *options.split(), "--", "true", status=2).stderr.decode()


def test_a_command_that_cannot_start_is_an_error(canon):
    assert b"./absent" in canon("conform", "--", "./absent", status=2).stderr


def test_the_manual(source, shell, vectors, form_vectors):
    manual = (source / "docs/conformance.md").read_text()
    for name, cases in (vectors | form_vectors).items():
        assert f"| `{name}.json` | {len(cases)} |" in manual
    assert f"[{len(FAULTS)} faults]" in manual and f"[{len(FORM_FAULTS)} faults]" in manual
    session = re.search(r"```console\n(.*?)```", manual, re.S)[1]
    commands = "\n".join(re.findall(r"^\$ (.*)", session, re.M))
    assert shell(commands) == re.sub(r"(?m)^\$ .*\n", "", session)
