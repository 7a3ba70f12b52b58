"""The benchmark compares like with like, and its report sums up fairly. Nothing is timed."""

import importlib
import json
import re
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


@pytest.mark.parametrize("is_cost, cells", [
    (False, ["2.00x", "0.50x", "", "0.50x c", "1"]),
    (True, ["0.50x", "2.00x", "", "2.00x c", "1"])])
def test_a_summary_has_geometric_means_and_the_worst_input(report, is_cost, cells):
    library = report("library")
    timed = [library.Row("op", "Title", "them", is_cost, family, name, 10**6, 1, 1.0, baseline)
             for family, name, baseline in [("files", "a", 1), ("files", "b", 4),
                                            ("file-records", "c", 0.5)]]
    assert library.summary(timed) == ["Title", "them", *cells]


def test_each_part_has_its_place_and_a_rewrite_keeps_the_rest(report, source, tmp_path):
    page = report("page")
    copy = tmp_path / "performance.md"
    text = (source / "docs/performance.md").read_text()
    marked = re.findall(r"<!-- scripts/benchmark (\w+) -->", text)
    assert set(marked) >= {"machine", *report("main").PARTS}
    for part in marked:
        copy.write_text(text)
        before, after = page.split(copy, part)
        for figures in "first", "second":
            page.rewrite(copy, part, figures)
        assert copy.read_text() == f"{before}\nsecond\n\n{after}"
        assert (before + after).count("<!--") == 2 * len(marked)
