"""The examples in the documentation."""

import doctest
import re


def test_the_examples_print_what_they_show(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join((source / page).read_text("utf-8") for page in ["docs/python.md", "README.md"])
    examples = "\n".join(re.findall(r"^```pycon\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "documentation", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0 and attempted > 0


def test_every_public_name_is_documented(source):
    import bxm_canon

    page = (source / "docs/python.md").read_text("utf-8")
    assert [name for name in bxm_canon.__all__ if not re.search(rf"[`.]{name}\b", page)] == []
