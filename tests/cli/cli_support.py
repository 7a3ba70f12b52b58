"""Expected values worked out from the spec, and ways to talk to a running command."""

import hashlib
import os
import pty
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
