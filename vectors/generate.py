#!/usr/bin/python3
"""Writes the vector files into FOLDER (default: this one).

Each case states its rule and whether it is accepted. reference.py or forms_reference.py must
agree, and supplies the results. An id is made of the rule and the description, so once a case is
published neither may change.
"""
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import forms_reference
import reference
from accepted import accepted
from form_cases import FORM_CASES, LEFT_OPEN, REFUSAL_LEVELS
from refused_bytes import refused_bytes
from refused_text import refused_text

Case = dict[str, str | int]

CODES = {
    "R1": "unexpected-end", "R2": "unknown-tag", "R3": "varint-too-large", "R4": "overlong-varint",
    "R5": "nan", "R6": "infinity", "R7": "negative-zero", "R8": "too-deep",
    "R9": "length-too-large", "R10": "invalid-utf8", "R11": "duplicate-key",
    "R12": "keys-out-of-order", "R13": "trailing-bytes"}


def heading(rule: str, description: str) -> Case:
    words = re.findall(r"[a-z0-9]+", f"{rule} {description}".lower())
    return {"id": "-".join(words), "rule": rule, "description": description}


def valid_case(rule: str, description: str, text: str) -> Case:
    document = reference.encode(reference.parse(text.encode()))
    normal = reference.write(reference.decode(document))
    assert reference.encode(reference.parse(normal.encode())) == document, description
    return heading(rule, description) | {
        "text": text, "hex": document.hex(), "hash": reference.digest(document), "normal": normal}


def invalid_case(rules: str, description: str, spaced_hex: str) -> Case:
    """`rules` is one rule, or `R14 Rn` where Rn is the one that must win."""
    document = bytes.fromhex(spaced_hex)
    try:
        reference.decode(document)
    except reference.Refusal as refusal:
        assert refusal.code == CODES[rules.split()[-1]], f"{description}: {refusal}"
        return heading(rules.split()[0], description) | {
            "hex": document.hex(), "error": refusal.code, "offset": refusal.offset}
    raise AssertionError(f"{description}: accepted")


def as_input(text: str | bytes) -> tuple[Case, bytes]:
    """A text that is not UTF-8 cannot be a JSON string, so it is given as `text_hex`."""
    if isinstance(text, str):
        return {"text": text}, text.encode()
    return {"text_hex": text.hex()}, text


def invalid_text_case(rule: str, description: str, text: str | bytes) -> Case:
    given, raw = as_input(text)
    try:
        reference.parse(raw)
    except reference.Refusal as refusal:
        place: Case = {"offset": refusal.offset} if rule in ("T8", "T10") else {}
        return heading(rule, description) | given | {"error": refusal.code} | place
    raise AssertionError(f"{description}: accepted")


def form_case(form: str, rule: str, description: str, text: str | bytes) -> Case:
    given, raw = as_input(text)
    status, output, message = forms_reference.answer(form, raw)
    assert status == (rule in REFUSAL_LEVELS), f"{form}, {description}: {message or 'accepted'}"
    case = heading(rule, description) | {"form": form, "level": REFUSAL_LEVELS.get(rule, "output")}
    if status:
        return case | given
    latitude: Case = {"may_refuse": True} if rule in LEFT_OPEN else {}
    return case | given | {"output": output.decode()} | latitude


def save(path: Path, cases: Iterable[Case]) -> None:
    path.write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    save(folder / "valid.json", (valid_case(*case) for case in accepted()))
    save(folder / "invalid.json", (invalid_case(*case) for case in refused_bytes()))
    save(folder / "invalid-text.json", (invalid_text_case(*case) for case in refused_text()))
    for form, cases in FORM_CASES.items():
        save(folder / f"{form}.json", (form_case(form, *case) for case in cases()))
