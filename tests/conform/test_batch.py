"""conform --batch: one process answers, and whatever it does wrong is blamed on the right case."""

import json
import re
import shlex
from pathlib import Path

import pytest

from conform_support import results, script


def echoing(at_two="reply", at_start=":"):
    """An adapter that gives each input back, and runs `at_two` for the input "2"."""
    return script(f"""reply() {{ echo "$id 0 $hex"; }}; echo $$ >> pids; {at_start}
        while read -r id _ hex; do if [ "$hex" = 32 ]; then {at_two}; else reply; fi; done
        echo finished >> endings""")


@pytest.fixture
def four(tmp_path):
    """The options that run the cases 1, 2, 3 and 4, each of which is its own output."""
    vectors = [{"id": n, "form": "jcs", "text": n, "output": n} for n in "1234"]
    (tmp_path / "four.json").write_text(json.dumps(vectors))
    return ["--batch", "--form", "jcs", "--vectors", "four.json"]


def test_one_process_answers_and_may_end_by_itself(conform, four, tmp_path):
    assert len(results(conform(echoing(), *four, status=0), "pass")) == 4
    assert len((tmp_path / "pids").read_text().split()) == 1
    assert (tmp_path / "endings").read_text() == "finished\n"


@pytest.mark.parametrize("at_two, told", [
    ("exit 0", "exit 0 before its input ended"), ("echo why >&2; exit 1", "stderr    why"),
    ("kill -SEGV $$", "signal 11"), ("reply; kill -SEGV $$", "signal 11"),
    ("reply; sleep 0.1; exit 9", "exit 9 before"), ("echo hello; reply", "stdout    hello"),
    ("reply; sleep 0.1; echo hello", "stdout    hello"), ("reply; reply", "other than one line"),
    ("reply; printf hello", "stdout    hello"), ("echo 99 0 32", "stdout    99 0 32"),
    ("echo $id 0 3", "other than one line"), ("echo $id 0 3g", "other than one line"),
    ("echo $id ok 32", "other than one line"), ("echo $id 256 32", "other than one line"),
    ("echo", "other than one line"), ("echo $id 7", "exit 7"), ("echo $id 1 7768790a", "why"),
    ("echo $id 0 33", "first at byte 0"), ("exec cat /dev/zero", "output without end"),
    ("exec yes >&2", "output without end")])
def test_a_fault_costs_its_own_case_only(at_two, told, conform, four):
    report = conform(echoing(at_two), *four, status=1)
    assert [case["result"] for case in report["cases"]] == ["pass", "fail", "pass", "pass"]
    assert told in report["cases"][1]["detail"]


@pytest.mark.parametrize("at_two", [
    ":", "reply; sleep 100", "printf '%s 0 32' $id", "exec >&-; sleep 100"])
def test_a_hang_costs_its_own_case_only(at_two, conform, four, tmp_path):
    command = echoing(at_two, "setsid sleep 100 >&- & echo $! >> pids")
    report = conform(command, *four, "--timeout", "2", status=1)
    assert [case["result"] for case in report["cases"]] == ["pass", "fail", "pass", "pass"]
    assert "no answer in 2 s" in report["text"]
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) == 4 and not [pid for pid in pids if Path("/proc", pid).exists()]


@pytest.mark.parametrize("at_two", [
    r"printf '%s 0 32\r\n' $id", "printf '%s 0 3' $id; sleep 0.1; echo 2", "echo note >&2; reply"])
def test_what_is_no_fault(at_two, conform, four):
    conform(echoing(at_two), *four, status=0)


def test_lines_longer_than_a_pipe_holds(conform, tmp_path):
    text = json.dumps("x" * 40_000)
    (tmp_path / "long.json").write_text(json.dumps([{"form": "jcs", "text": text, "output": text}]))
    conform(echoing(), "--batch", "--form", "jcs", "--vectors", "long.json", status=0)


@pytest.mark.parametrize("at_start, told", [
    ("echo Welcome", "it printed 'Welcome'"), ("echo usage >&2; exit 2", "ends 'usage'")])
def test_a_command_that_does_not_speak_it_is_an_error(at_start, told, canon, four):
    done = canon("conform", *four, "--", *echoing(at_start=at_start), status=2)
    assert told in done.stderr.decode() and not done.stdout


def test_several_processes_share_the_cases(conform, python_adapter):
    conform(python_adapter("", "tuf"), "--batch", "--form", "tuf", "-j3", "--claim", "refusal",
            status=0)


def test_a_failure_can_be_repeated(shell, python_adapter):
    command = shlex.join(python_adapter("only plus infinity"))
    first = shell(f"bxm-canon conform --batch --only R6 -- {command}")
    shown = dict(re.findall(r"^  (\w+(?: hand)?) +(.*)", first, re.M))
    assert shell(shown["by hand"]).startswith("1 0 ")
    assert "--batch" in shown["repeat"] and "1 failed" in shell(shown["repeat"])
