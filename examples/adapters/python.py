#!/usr/bin/python3
"""Python libraries as adapters for the conformance kit:

    bxm-canon conform --batch --form matrix -- ./python.py canonicaljson
"""
import importlib
import json
import sys

# The form that each writes, and the module and function that write it.
LIBRARIES = {
    "canonicaljson": ("matrix", "canonicaljson", "encode_canonical_json"),
    "securesystemslib": ("tuf", "securesystemslib.formats", "encode_canonical"),
}

form, module, function = LIBRARIES[sys.argv[1]]
write = getattr(importlib.import_module(module), function)


def answer(operation: str, given: bytes) -> tuple[int, bytes]:
    if operation != form:
        return 3, b""
    try:
        output = write(json.loads(given.decode()))
        return 0, output.encode() if isinstance(output, str) else output
    except Exception as error:
        return 1, repr(error).encode()


for line in sys.stdin:
    number, operation, digits = line.split(" ")
    status, output = answer(operation, bytes.fromhex(digits))
    print(number, status, output.hex(), flush=True)
