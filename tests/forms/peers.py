"""Three parties that sign lists of JSON texts with Ed25519, each by its own protocol.

`envelope` is the message that carries a text and a signature, and `signature` finds the latter.
"""

import base64
import json
import subprocess

import securesystemslib.keys
import signedjson.key
import signedjson.sign
from nacl.signing import SigningKey
from securesystemslib.formats import encode_canonical

# The key of the Matrix specification's appendix "Cryptographic Test Vectors".
SEED = "YJDBA9Xnr2sVqXD9Vj7XVUnmFZcZrlw8Md7kMW+3XA1"
KEY = SigningKey(base64.b64decode(SEED + "="))
PKCS8 = bytes.fromhex("302e020100300506032b657004220420") + bytes(KEY)


def with_members(text, **members):
    """Adds to an object that is not empty, and leaves its spelling alone."""
    return json.dumps(members)[:-1] + "," + text.strip()[1:]


class NodeWebhooks:
    def __init__(self, program):
        self.program = program

    def run(self, operation, texts):
        output = subprocess.check_output(["node", self.program, operation, PKCS8.hex()],
                                         input="\n".join(texts).encode())
        return output.decode().split("\n")[:-1]

    def sign(self, texts):
        return self.run("sign", texts)

    def verify(self, messages):
        return [line == "true" for line in self.run("verify", messages)]

    def envelope(self, text, signature):
        return with_members(text, sig=base64.b64encode(signature).decode())

    def signature(self, message):
        return base64.b64decode(json.loads(message)["sig"])


class SignedJson:
    """What Synapse signs with. The form forbids the number that it is given as `unsigned`."""

    key = signedjson.key.decode_signing_key_base64("ed25519", "1", SEED)

    def sign(self, texts):
        values = [json.loads(text) | {"unsigned": {"age": 0.5}} for text in texts]
        return [json.dumps(signedjson.sign.sign_json(value, "domain", self.key), indent=1)
                for value in values]

    def verify(self, messages):
        def is_genuine(value):
            try:
                signedjson.sign.verify_signed_json(value, "domain",
                                                   signedjson.key.get_verify_key(self.key))
            except signedjson.sign.SignatureVerifyException:
                return False
            return True

        return [is_genuine(json.loads(message)) for message in messages]

    def envelope(self, text, signature):
        unpadded = base64.b64encode(signature).decode().rstrip("=")
        return with_members(text, signatures={"domain": {"ed25519:1": unpadded}}, unsigned=[0.5])

    def signature(self, message):
        return base64.b64decode(json.loads(message)["signatures"]["domain"]["ed25519:1"] + "==")


class SecureSystemsLib:
    """What python-tuf and in-toto sign with."""

    key = {"keytype": "ed25519", "scheme": "ed25519", "keyid": "ab" * 32,
           "keyval": {"public": bytes(KEY.verify_key).hex(), "private": bytes(KEY).hex()}}

    def sign(self, texts):
        def metadata(signed):
            data = encode_canonical(signed).encode()
            return {"signed": signed,
                    "signatures": [securesystemslib.keys.create_signature(self.key, data)]}

        return [json.dumps(metadata(json.loads(text)), indent=1) for text in texts]

    def verify(self, messages):
        return [securesystemslib.keys.verify_signature(self.key, each["signatures"][0],
                                                       encode_canonical(each["signed"]).encode())
                for each in map(json.loads, messages)]

    def envelope(self, text, signature):
        signatures = [{"keyid": self.key["keyid"], "sig": signature.hex()}]
        return with_members(f'{{"signed":{text}}}', signatures=signatures)

    def signature(self, message):
        return bytes.fromhex(json.loads(message)["signatures"][0]["sig"])
