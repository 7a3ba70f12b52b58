"""An adapter for `bxm-canon conform --batch`. What it can, it passes through Python objects."""

import sys

import bxm_canon as canon

OPERATIONS = {
    "hash": lambda data: f"{canon.hash_value(canon.decode(data))}\n".encode(),
    "encode": lambda text: canon.encode(canon.decode(canon.from_text(text))),
    "decode": lambda data: f"{canon.to_text(data)}\n".encode(),
}

for request in sys.stdin:
    number, operation, digits = request.rstrip("\n").split(" ")
    status, output = 3, b""
    try:
        if operation in OPERATIONS:
            status, output = 0, OPERATIONS[operation](bytes.fromhex(digits))
    except canon.CanonError as error:
        status, output = 1, str(error).encode()
    print(number, status, output.hex(), flush=True)
