"""Expected values worked out from the spec, and ways to talk to a running command."""

import hashlib
import json
import os
import pty
import re
import select
import struct
import tty


def varint(number):
    low = number & 0x7F
    return bytes([low]) if number < 0x80 else bytes([low | 0x80]) + varint(number >> 7)


def sized(content):
    return varint(len(content)) + content


def encoded(value):
    match value:
        case None:
            return b"\x00"
        case bool():
            return b"\x02" if value else b"\x01"
        case int():
            return b"\x03" + varint(2 * value if value >= 0 else -2 * value - 1)
        case float():
            return b"\x04" + struct.pack(">d", value)
        case bytes():
            return b"\x05" + sized(value)
        case str():
            return b"\x06" + sized(value.encode())
        case list():
            return b"\x07" + varint(len(value)) + b"".join(map(encoded, value))
    entries = (sized(key.encode()) + encoded(value[key]) for key in sorted(value, key=str.encode))
    return b"\x08" + varint(len(value)) + b"".join(entries)


def hash_line(value):
    return hashlib.sha256(encoded(value)).hexdigest().encode() + b"\n"


def refusal(done):
    """The message of a run that printed no result."""
    assert (done.returncode, done.stdout) == (2, b"")
    assert done.stderr.startswith(b"bxm-canon: ") and done.stderr.count(b"\n") == 1
    return done.stderr.decode().removeprefix("bxm-canon: ").rstrip("\n")


def read_until(descriptor, ending):
    """Fails instead of hanging if `ending` does not come."""
    received = b""
    while not received.endswith(ending):
        assert select.select([descriptor], [], [], 30)[0], f"nothing came after {received!r}"
        byte = os.read(descriptor, 1)
        assert byte, f"the output ended after {received!r}"
        received += byte
    return received


class Terminal:
    """A command is given `device`."""

    def __enter__(self):
        self.screen, self.device = pty.openpty()
        tty.setraw(self.device)
        return self

    def __exit__(self, *_):
        os.close(self.screen)
        os.close(self.device)

    def shown(self):
        os.write(self.device, b"\0")
        return read_until(self.screen, b"\0")[:-1]


def normal(value):
    """The normal text of a value whose floats need no exponent."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=",:")


def json_lines(values, spell=json.dumps):
    return "".join(spell(value) + "\n" for value in values).encode()


def peak_memory(process):
    with open(f"/proc/{process.pid}/status") as status:
        return int(re.search(r"VmHWM:\s*(\d+) kB", status.read())[1]) * 1024


def random_value(chance, depth=3):
    """From few enough parts that two values often share some."""
    kind = chance.randrange(4 if depth else 2)
    if kind < 2:
        return chance.choice([None, True, 0, 1, 1.0, 2, "", "é", 'a,]}"\\', [], {}])
    if kind == 2:
        return [random_value(chance, depth - 1) for _ in range(chance.randrange(7))]
    keys = chance.sample(["a", "b", "c", "", "0", "a/b", "~1", 'q":[', "é"], chance.randrange(5))
    return {key: random_value(chance, depth - 1) for key in keys}
