"""The examples of docs/signing.md, on messages that the other parties sign."""

import json
import os
import re
import subprocess
import types

import pytest
from nacl.exceptions import BadSignatureError

import random_json
from peers import KEY, PKCS8, SecureSystemsLib, with_members

# From the Matrix specification's appendix "Cryptographic Test Vectors".
EVENT = json.dumps({
    "type": "m.room.message", "content": {"body": "Here is the message content"},
    "event_id": "$0:domain", "room_id": "!r:domain", "sender": "@u:domain", "origin": "domain",
    "origin_server_ts": 1000000, "unsigned": {"age_ts": 1000000},
    "hashes": {"sha256": "onLKD1bGljeBWQhWZ1kaP9SorVmRQNdN5aM2JYU2n/g"},
    "signatures": {"domain": {"ed25519:1": "Wm+VzmOUOz08Ds+0NTWb1d4CZrVsJSikkeRxh6aCcUwu6pNC78Fun"
                                           "oD7KNWzqFn241eYHYMGCA5McEiVPdhzBA"}}})


def blocks(source, language):
    return re.findall(f"```{language}\n(.*?)```", (source / "docs/signing.md").read_text(), re.S)


@pytest.fixture(scope="module")
def manual(source):
    module = types.ModuleType("manual")
    exec("\n".join(blocks(source, "python")), vars(module))
    return module


def test_a_webhook(manual, peer):
    for message in peer["jcs"].sign([*random_json.messages("jcs", 100), '{"amount":7,"wei":2e19}']):
        assert manual.open_webhook(message, KEY.verify_key) | {"sig": 0} == (
            json.loads(message) | {"sig": 0})
        with pytest.raises(BadSignatureError):
            manual.open_webhook(random_json.forged(message), KEY.verify_key)
        with pytest.raises(ValueError, match="duplicate"):
            manual.open_webhook(with_members(message, amount=8), KEY.verify_key)


def test_sending_a_webhook(manual, peer):
    events = [{"amount": 7, "data": json.loads(text, parse_int=float)}
              for text in random_json.messages("jcs", 100)]
    messages = [manual.sign_webhook(event, KEY) for event in events]
    assert peer["jcs"].verify(messages) == [True] * 100


@pytest.mark.parametrize("block, form, file, text", [
    (0, "jcs", "webhook.json", '{"amount":7,"wei":2e19,"note":"\u00e9"}'),
    (1, "tuf", "root.json", r'{"amount":7,"key":"two\nlines","note":"\u00e9"}')])
def test_in_the_shell(block, form, file, text, source, binary, peer, tmp_path):
    subprocess.run("openssl pkey -inform DER -pubout -out sender.pem".split(), input=PKCS8,
                   cwd=tmp_path, check=True)
    [message] = peer[form].sign([text])
    path = f"{binary('bxm-canon').parent}:{os.environ['PATH']}"
    for content, status in (message, 0), (random_json.forged(message), 1):
        (tmp_path / file).write_text(content)
        done = subprocess.run(["bash", "-ec", blocks(source, "sh")[block]], cwd=tmp_path,
                              env=os.environ | {"PATH": path})
        assert done.returncode == status


def test_a_matrix_event(manual):
    def check(text):
        manual.check_message_event(text, "domain", "ed25519:1", KEY.verify_key)

    check(EVENT)
    check(EVENT.replace('"age_ts": 1000000', '"age_ts": 0.5'))
    with pytest.raises(ValueError, match="content"):
        check(EVENT.replace("Here is", "This is"))
    with pytest.raises(BadSignatureError):
        check(EVENT.replace("@u:", "@v:"))


def test_tuf_metadata(manual, peer):
    key_id = SecureSystemsLib.key["keyid"]
    texts = random_json.messages("tuf", 100)
    for text, message in zip(texts, peer["tuf"].sign(texts), strict=True):
        assert manual.open_metadata(message, key_id, KEY.verify_key) == json.loads(text)
        with pytest.raises(BadSignatureError):
            manual.open_metadata(random_json.forged(message), key_id, KEY.verify_key)
    with pytest.raises(KeyError):
        manual.open_metadata(message, "another", KEY.verify_key)
