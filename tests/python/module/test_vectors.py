"""The project's vectors, the public data, and random values against the reference."""

import hashlib
import importlib.util
import json
import math
import random
import struct

import bxm_canon as canon
import pytest


@pytest.fixture(scope="module")
def reference(source):
    spec = importlib.util.spec_from_file_location("reference", source / "vectors/reference.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(params=["ours", "published"])
def vectors(request, source, public_data):
    folder = source / "vectors" if request.param == "ours" else public_data("bxm-vectors")
    return lambda name: cases_in(folder / name)


def cases_in(path):
    cases = json.loads(path.read_bytes())
    assert len(cases) > 10
    return cases


def assert_refused(function, given, case):
    with pytest.raises(canon.CanonError) as caught:
        function(given)
    error = caught.value
    assert (error.code, error.offset) == (case["error"], case.get("offset", error.offset)), case
    assert str(error).startswith(f"{error.code} at byte {error.offset}: ")


def test_valid_vectors(vectors):
    for case in vectors("valid.json"):
        text, data = case["text"], bytes.fromhex(case["hex"])
        digest = case.get("hash", hashlib.sha256(data).hexdigest())
        assert canon.from_text(text) == canon.from_text(text.encode()) == data, case
        assert canon.is_canonical(data) and canon.check(data) is None, case
        value = canon.decode(data)
        assert canon.encode(value) == data, case
        assert canon.hash(data) == canon.hash_text(text) == canon.hash_value(value) == digest, case
        if "normal" in case:
            assert canon.to_text(data) == canon.fmt(text) == case["normal"], case


def test_invalid_vectors(vectors):
    for case in vectors("invalid.json"):
        data = bytes.fromhex(case["hex"])
        assert canon.is_canonical(data) is False, case
        for function in canon.decode, canon.check, canon.hash, canon.fingerprint, canon.to_text:
            assert_refused(function, data, case)


def test_invalid_text_vectors(source):
    for case in cases_in(source / "vectors/invalid-text.json"):
        text = case["text"] if "text" in case else bytes.fromhex(case["text_hex"])
        for function in canon.from_text, canon.fmt, canon.hash_text:
            assert_refused(function, text, case)


def test_corpus(public_data):
    folder = public_data("corpus")
    rows = [line.split() for line in (folder / "canon-hashes.txt").read_text().splitlines()]
    assert rows
    for digest, name in rows:
        text = (folder / name).read_bytes()
        value = json.loads(text)
        assert canon.hash_text(text) == canon.hash_value(value) == digest, name
        assert canon.decode(canon.encode(value)) == value, name


def random_text(rng):
    alphabet = rng.choice(
        ["ab", "a\0\n\"\\", "aé\x7f\x80", "aĀ\u07ff\u0800～\uffff", "a🐍\U0010ffff"])
    return "".join(rng.choices(alphabet, k=rng.choice([rng.randrange(20), rng.randrange(140)])))


def random_value(rng, levels):
    kind = rng.randrange(9 if levels else 5)
    if kind == 0:
        return rng.choice([None, False, True])
    if kind == 1:
        return rng.randrange(-2**63, 2**63) >> rng.randrange(64)
    if kind == 2:
        (number,) = struct.unpack("d", rng.randbytes(8))
        return number if math.isfinite(number) else 0.0
    if kind == 3:
        return rng.randbytes(rng.randrange(200))
    if kind == 4:
        return random_text(rng)
    count = rng.randrange(300) if levels == 1 and rng.random() < 0.02 else rng.randrange(6)
    items = [random_value(rng, levels - 1) for _ in range(count)]
    return items if kind < 7 else {random_text(rng): item for item in items}


def test_random_values_round_trip(reference):
    rng = random.Random(1)
    for _ in range(1500):
        value = random_value(rng, 4)
        data = reference.encode(value)
        assert canon.encode(value) == data
        assert canon.hash_value(value) == hashlib.sha256(data).hexdigest()
        # == would take True for 1, and 1 for 1.0.
        assert repr(canon.decode(data)) == repr(reference.decode(data))
        assert canon.decode(data) == value
        assert canon.from_text(canon.to_text(data, pretty=True)) == data
