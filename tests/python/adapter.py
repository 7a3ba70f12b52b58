"""bxm_canon as an adapter for `bxm-canon conform`. What it can, it passes through objects."""

import sys

import bxm_canon as canon

OPERATIONS = {
    "hash": lambda data: f"{canon.hash_value(canon.decode(data))}\n".encode(),
    "encode": lambda text: canon.encode(canon.decode(canon.from_text(text))),
    "decode": lambda data: f"{canon.to_text(data)}\n".encode(),
}

try:
    sys.stdout.buffer.write(OPERATIONS[sys.argv[1]](sys.stdin.buffer.read()))
except canon.CanonError as error:
    sys.exit(str(error))
