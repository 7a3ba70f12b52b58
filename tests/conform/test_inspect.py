"""inspect: the annotated hex dump."""

import re


def rows(dump):
    """(offset, bytes, note) for each row."""
    return [(int(offset), bytes.fromhex(spaced), note.strip()) for offset, spaced, note
            in re.findall(r"^ *(\d+) ((?: [0-9a-f]{2}\b)*)(.*)", dump.decode(), re.M)]


def test_each_kind_of_value(canon, reference):
    document = reference.encode({"": [None, True, -65, 1.5, b"\xff", "é\n", {}]})
    assert rows(canon("inspect", input=document).stdout) == [
        (0, b"\x08\x01", "map of 1"), (2, b"\0", 'key ""'), (3, b"\x07\x07", "array of 7"),
        (5, b"\0", "null"), (6, b"\x02", "true"), (7, b"\x03\x81\x01", "int -65"),
        (10, b"\x04\x3f\xf8" + bytes(6), "float 1.5"), (19, b"\x05\x01\xff", "bytes, length 1"),
        (22, b"\x06\x03\xc3\xa9\n", r'string "é\n"'), (27, b"\x08\0", "map of 0")]


def test_every_byte_is_shown_once(canon, vectors, reference):
    values = [reference.decode(bytes.fromhex(case["hex"])) for case in vectors["valid"]
              if case["rule"] not in ("B11", "T9")]
    document = reference.encode([*values, "a" + "é" * 50])
    dump = canon("inspect", input=document).stdout
    assert b"".join(row[1] for row in rows(dump)) == document
    assert not re.search("[\0-\x09\x0b-\x1f\x7f-\x9f]", dump.decode())


def test_it_points_at_each_kind_of_fault(canon, vectors):
    for case in vectors["invalid"][::7] + [c for c in vectors["invalid"] if c["rule"] == "R14"]:
        document = bytes.fromhex(case["hex"])
        dump = canon("inspect", input=document, status=1).stdout
        *before, last = rows(dump)
        assert b"".join(row[1] for row in before) == document[:case["offset"]], case["id"]
        assert last[:2] == (case["offset"], document[case["offset"]:][:12])
        assert f"^^ {case['error']} at byte {case['offset']}:" in dump.decode().splitlines()[-1]
