"""The benchmark compares like with like, and its report judges by the targets. Nothing is timed."""

import importlib
import json
import subprocess

import pytest

ON_GENERATED_ONLY = {"structs": ["records", "tables"], "decode-structs": ["records", "tables"],
                     "many-paths": ["tables"]}


@pytest.fixture
def bench(binary):
    def run(*arguments):
        command = [binary("canon-bench"), "--rounds=1", "--slice=0.00001", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    return run


@pytest.fixture
def report(source, monkeypatch):
    monkeypatch.syspath_prepend(source / "bench/report")
    return importlib.import_module


def rows(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()[1:]]


def test_every_baseline_agrees_on_a_folder(bench, tmp_path):
    (tmp_path / "a.json").write_text('{"é":[1,-2.5,1.0,null],"b":{"z":"\\n","":true},"a":[]}')
    (tmp_path / "b.ndjson").write_text('{"b":1,"a":2}\r\n\r\n"text"\r\n')
    (tmp_path / "refused.json").write_text('{"a":1,"a":2}')
    (tmp_path / "c.json").write_text(json.dumps({"all": [{"n": n} for n in range(100)]}))
    done = bench("--json", tmp_path)
    timed = rows(done)
    listed = {line.split()[0] for line in bench("--list").stdout.splitlines()}
    assert listed - {row["operation"] for row in timed} == set(ON_GENERATED_ONLY)
    assert {(row["input"], row["documents"]) for row in timed} == {
        ("a.json", 1), ("b.ndjson", 2), ("c.json", 1), ("c.ndjson", 100)}
    assert min(row["text_size"] for row in timed if row["operation"] == "hash-threads") >= 10**7
    assert "skipping refused.json" in done.stderr


def test_the_rest_agree_on_generated_inputs(bench):
    timed = rows(bench("--json", f"--ops={','.join(ON_GENERATED_ONLY)}", "--inputs=orders"))
    assert [(row["operation"], row["family"]) for row in timed] == [
        (name, family) for name, families in ON_GENERATED_ONLY.items() for family in families]


def test_generated_records_repeat_between_runs_and_not_within_one(bench, tmp_path):
    for folder in "ab":
        assert bench("--inputs=records-metrics", "--save", tmp_path / folder).returncode == 0
    a, b = ((tmp_path / f / "records-metrics.ndjson").read_text().splitlines() for f in "ab")
    assert a == b
    assert len(set(a)) == len(a) > 10_000


def test_a_filter_that_matches_nothing_is_an_error(bench):
    assert bench("--inputs=no-such-input").returncode == 1


@pytest.mark.parametrize(
    "target, bound, is_cost, met",
    [
        (1.9, None, False, True),
        (2.1, None, False, False),
        (1.9, 1.2, False, False),
        (2.1, None, True, True),
        (2.1, 3, True, False),
        (None, None, False, None),
    ],
)
def test_verdicts_use_the_geometric_mean_and_the_worst_input(report, target, bound, is_cost, met):
    figure = report("figure").Figure("", "", "", {"a": 1, "b": 4}, target, bound, is_cost)
    assert figure.met is met
    assert figure.worst[0] == ("b" if is_cost else "a")


def test_notes_survive_a_rewrite(report, source, tmp_path):
    page = report("page")
    copy = tmp_path / "performance.md"
    copy.write_text((source / "docs/performance.md").read_text() + "A note.\n")
    kept = page.split(copy)
    for result in ("first\n", "second\n"):
        page.rewrite(copy, {"Results": result})
    assert copy.read_text() == f"{kept[0]}{page.BEGIN}\n## Results\n\nsecond\n\n{page.END}{kept[1]}"
    assert kept[1].endswith("A note.\n")
