"""Ed25519 signatures, exchanged both ways between the command and Node.js or Python."""

import base64

import pytest

import random_json
from peers import KEY

FORMS = ["jcs", "matrix", "tuf"]


@pytest.fixture
def signed_bytes(canon):
    """signed_bytes(form, message) is what the signature of that protocol covers."""

    def run(form, message, *options):
        if form == "tuf":
            message = canon("get", "--text", "$.signed", input=message).stdout
        left_out = {"jcs": ["--without=$.sig"], "tuf": [],
                    "matrix": ["--without=$.signatures", "--without=$.unsigned"]}[form]
        return canon("fmt", "--form", form, *left_out, *options, input=message).stdout

    return run


@pytest.mark.parametrize("form", FORMS)
def test_we_verify_what_they_sign(form, peer, signed_bytes):
    texts = random_json.messages(form, 25)
    if form == "jcs":
        texts.append('{"wei":2e19,"more":1.2345678901234567e20}')
    for _, message in zip(texts, peer[form].sign(texts), strict=True):
        KEY.verify_key.verify(signed_bytes(form, message), peer[form].signature(message))


@pytest.mark.parametrize("form", FORMS)
def test_they_verify_what_we_sign(form, peer, signed_bytes):
    def sign(text):
        options = ["--round-ints"] if form == "jcs" else []
        data = signed_bytes(form, peer[form].envelope(text, b""), *options)
        return peer[form].envelope(text, KEY.sign(data).signature)

    messages = [sign(text) for text in random_json.messages(form, 25)]
    if form == "jcs":
        messages.append(sign('{"amount":7,"z":-0.0}'))
    verdicts = peer[form].verify(messages + [random_json.forged(each) for each in messages])
    assert verdicts == [True] * len(messages) + [False] * len(messages)


@pytest.mark.parametrize("text, signature", [
    ("{}",
     "K8280/U9SSy9IVtjBuVeLr+HpOB4BQFWbg+UZaADMtTdGYI7Geitb76LTrr5QV/7Xg4ahLwYGYZzuHGZKM5ZAQ"),
    ('{"two": "Two", "one": 1}',
     "KqmLSbO39/Bzb0QIYE82zqLwsA+PDzYIpIRA2sRQ4sL53+sN6/fpNSoqE7BP7vBZhG6kYdD13EIMJpvhJI+6Bw")])
def test_the_signatures_in_the_matrix_specification(text, signature, signed_bytes):
    assert KEY.sign(signed_bytes("matrix", text)).signature == base64.b64decode(signature + "==")
