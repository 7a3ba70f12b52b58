#!/usr/bin/python3
"""BXM Canon in plain Python, written from spec/ alone. Comments cite its rules.

As a module it offers decode, encode, parse and write, over None, bool, int, float, bytes, str,
list and dict. As a program, it is an adapter for `bxm-canon conform`, with or without --batch.
It is meant to be read, and is not fast.
"""
import hashlib
import math
import struct
import sys
from collections.abc import Callable

MAX_DEPTH = 512
NULL, FALSE, TRUE, INT, FLOAT, BYTES, STRING, ARRAY, MAP = range(9)


class Refusal(Exception):
    def __init__(self, code: str, offset: int, why: str) -> None:
        super().__init__(f"{code} at byte {offset}: {why}")
        self.code, self.offset = code, offset


def key_order(key: str) -> bytes:  # B10
    return key.encode()


def characters(raw: bytes, code: str, offset: int) -> str:  # B7
    try:
        return raw.decode()
    except UnicodeDecodeError as error:
        raise Refusal(code, offset + error.start, "not UTF-8") from None


# Bytes to values

class Decoder:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def take(self, size: int) -> bytes:
        if self.at + size > len(self.data):
            raise Refusal("unexpected-end", len(self.data), "the value goes on")  # R1
        self.at += size
        return self.data[self.at - size:self.at]

    def varint(self) -> int:
        start, number, shift = self.at, 0, 0
        while True:
            byte = self.take(1)[0]
            if shift == 63 and byte > 1:
                raise Refusal("varint-too-large", start, "more than 64 bits")  # R3
            if shift > 0 and byte == 0:
                raise Refusal("overlong-varint", start, "it has a shorter form")  # R4
            number |= (byte & 0x7f) << shift
            if byte < 0x80:
                return number
            shift += 7

    def size(self, least_bytes_each: int) -> int:  # R9
        start = self.at
        size = self.varint()
        if size > (len(self.data) - self.at) // least_bytes_each:
            raise Refusal("length-too-large", start, "more than the input holds")
        return size

    def string(self) -> str:  # R10
        raw = self.take(self.size(1))
        return characters(raw, "invalid-utf8", self.at - len(raw))

    def key(self, previous: str | None) -> str:
        start = self.at
        key = self.string()
        if key == previous:
            raise Refusal("duplicate-key", start, "equal to the key before")  # R11
        if previous is not None and key_order(key) < key_order(previous):
            raise Refusal("keys-out-of-order", start, "below the key before")  # R12
        return key

    def value(self, depth: int) -> object:
        start = self.at
        tag = self.take(1)[0]
        if tag > MAP:
            raise Refusal("unknown-tag", start, "tags end at 08")  # R2
        if tag <= TRUE:
            return (None, False, True)[tag]
        if tag == INT:  # B4
            zigzag = self.varint()
            return -(zigzag + 1) // 2 if zigzag % 2 else zigzag // 2
        if tag == FLOAT:
            number = struct.unpack(">d", self.take(8))[0]
            if fault := float_fault(number):
                raise Refusal(fault, start, "not a Canon float")
            return number
        if tag == BYTES:
            return self.take(self.size(1))
        if tag == STRING:
            return self.string()
        if depth >= MAX_DEPTH:
            raise Refusal("too-deep", start, "512 containers are open")  # R8
        if tag == ARRAY:
            items = []
            for _ in range(self.size(1)):
                items.append(self.value(depth + 1))
            return items
        entries, key = {}, None
        for _ in range(self.size(2)):
            key = self.key(key)
            entries[key] = self.value(depth + 1)
        return entries


def float_fault(number: float) -> str | None:  # R5 to R7
    if math.isnan(number):
        return "nan"
    if math.isinf(number):
        return "infinity"
    if number == 0 and math.copysign(1, number) < 0:
        return "negative-zero"
    return None


def decode(data: bytes) -> object:
    decoder = Decoder(data)
    value = decoder.value(0)
    if decoder.at < len(data):
        raise Refusal("trailing-bytes", decoder.at, "the value has ended")  # R13
    return value


# Values to bytes

def varint(number: int) -> bytes:  # B3
    groups = bytearray()
    while number >= 0x80:
        groups.append(number & 0x7f | 0x80)
        number >>= 7
    return bytes(groups) + bytes([number])


def sized(raw: bytes) -> bytes:
    return varint(len(raw)) + raw


def encode(value: object) -> bytes:
    """The document of a value such as decode and parse return."""
    if value is None:
        return bytes([NULL])
    if isinstance(value, bool):
        return bytes([TRUE if value else FALSE])
    if isinstance(value, int):
        return bytes([INT]) + varint(2 * value if value >= 0 else -2 * value - 1)
    if isinstance(value, float):
        return bytes([FLOAT]) + struct.pack(">d", value)
    if isinstance(value, bytes):
        return bytes([BYTES]) + sized(value)
    if isinstance(value, str):
        return bytes([STRING]) + sized(value.encode())
    if isinstance(value, list):
        return b"".join([bytes([ARRAY]), varint(len(value)), *map(encode, value)])
    assert isinstance(value, dict)
    parts = [bytes([MAP]), varint(len(value))]
    for key in sorted(value, key=key_order):
        parts += sized(key.encode()), encode(value[key])
    return b"".join(parts)


# Text to values

DIGITS, HEX = b"0123456789", b"0123456789abcdef"
UNESCAPED = dict(zip(b'"\\/bfnrt', '"\\/\b\f\n\r\t'))


class Parser:
    def __init__(self, text: bytes) -> None:
        self.text, self.at = text, 0

    def need(self, holds: object, why: str) -> None:
        if not holds:
            raise Refusal("text", self.at, why)  # T10

    def accept(self, *words: bytes) -> bool:
        for word in words:
            if self.text.startswith(word, self.at):
                self.at += len(word)
                return True
        return False

    def span(self, members: bytes) -> bytes:
        start = self.at
        while self.at < len(self.text) and self.text[self.at] in members:
            self.at += 1
        return self.text[start:self.at]

    def space(self) -> None:
        self.span(b" \t\n\r")

    def mark(self, mark: bytes) -> bool:
        self.space()
        return self.accept(mark)

    def literal(self) -> bytes:
        start = self.at
        self.accept(b"-")
        self.need(self.accept(b"0") or self.span(DIGITS), "expected a value")
        if self.accept(b"."):
            self.need(self.span(DIGITS), "expected a fraction")
        if self.accept(b"e", b"E"):
            self.accept(b"+", b"-")
            self.need(self.span(DIGITS), "expected an exponent")
        return self.text[start:self.at]

    def number(self) -> object:
        literal = self.literal()
        if literal.lstrip(b"-").isdigit():  # T3
            self.need(len(literal) <= 20 and -2**63 <= int(literal) < 2**63, "int out of range")
            return int(literal)
        self.need(not float_fault(float(literal)), "not a Canon float")  # T4
        return float(literal)

    def code_unit(self) -> int:
        digits = self.text[self.at:self.at + 4].lower()
        self.need(len(digits) == 4 and not digits.strip(HEX), "expected four hex digits")
        self.at += 4
        return int(digits, 16)

    def escape(self) -> str:  # T5, T6
        if not self.accept(b"u"):
            self.need(self.at < len(self.text) and self.text[self.at] in UNESCAPED, "bad escape")
            self.at += 1
            return UNESCAPED[self.text[self.at - 1]]
        high = self.code_unit()
        if not 0xd800 <= high <= 0xdfff:
            return chr(high)
        self.need(high <= 0xdbff and self.accept(b"\\u"), "lone surrogate")
        low = self.code_unit()
        self.need(0xdc00 <= low <= 0xdfff, "lone surrogate")
        return chr(0x10000 + (high - 0xd800 << 10) + low - 0xdc00)

    def string(self) -> str:
        """Reads on from just after the opening quote."""
        plain = bytes(range(0x20, 0x100)).translate(None, b'"\\')
        parts = []
        while True:
            start = self.at
            parts.append(characters(self.span(plain), "text", start))  # T2
            if self.accept(b'"'):
                return "".join(parts)
            self.need(self.accept(b"\\"), "a control character, or no closing quote")
            parts.append(self.escape())

    def value(self, depth: int) -> object:
        self.space()
        for word, constant in (b"null", None), (b"false", False), (b"true", True):
            if self.accept(word):
                return constant
        if self.accept(b'"'):
            return self.string()
        if self.accept(b'h"'):  # T7
            digits = self.span(HEX)
            self.need(len(digits) % 2 == 0 and self.accept(b'"'), "expected pairs of hex digits")
            return bytes.fromhex(digits.decode())
        if not self.text.startswith((b"[", b"{"), self.at):
            return self.number()
        self.need(depth < MAX_DEPTH, "too deep")  # T9
        if self.accept(b"["):
            items: list[object] = []
            while not self.mark(b"]"):
                self.need(not items or self.mark(b","), "expected , or ]")
                items.append(self.value(depth + 1))
            return items
        self.accept(b"{")
        entries: dict[str, object] = {}
        while not self.mark(b"}"):
            self.need(not entries or self.mark(b","), "expected , or }")
            self.need(self.mark(b'"'), "expected a key")
            quote = self.at - 1
            key = self.string()
            if key in entries:
                raise Refusal("text", quote, "repeated key")  # T8
            self.need(self.mark(b":"), "expected :")
            entries[key] = self.value(depth + 1)
        return entries


def parse(text: bytes) -> object:
    parser = Parser(text)
    value = parser.value(0)
    parser.space()
    parser.need(parser.at == len(text), "more after the value")  # T1
    return value


# Values to text

ESCAPED = {code: f"\\u{code:04x}" for code in range(0x20)} | {  # N3
    ord(raw): "\\" + letter for raw, letter in zip('"\\\n\r\t', '"\\nrt')}


def shortest(number: float) -> tuple[str, int]:  # N4
    """The digits of a positive float, and the power of ten of the first."""
    top, bottom = number.as_integer_ratio()
    power = math.floor(math.log10(number)) + 1
    while True:  # Try the multiples of 10^power on either side, with ever more digits.
        unit = bottom * 10**max(power, 0)
        below, rest = divmod(top * 10**max(-power, 0), unit)
        for digits in (below + 1, below) if 2 * rest >= unit else (below, below + 1):
            if float(f"{digits}e{power}") == number:
                return str(digits).rstrip("0"), power + len(str(digits)) - 1
        power -= 1


def write_float(number: float) -> str:  # N5
    if number <= 0:
        return "-" + write_float(-number) if number else "0.0"
    digits, power = shortest(number)
    if not -4 <= power < 16:
        return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{power}"
    if power < 0:
        return "0." + "0" * (-power - 1) + digits
    return digits[:power + 1].ljust(power + 1, "0") + "." + (digits[power + 1:] or "0")


def write(value: object, indent: str | None = None) -> str:
    """The normal form (N1, N2), or with indent="" the pretty form (N6)."""
    if value is None:
        return "null"
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, float):
        return write_float(value)
    if isinstance(value, bytes):
        return f'h"{value.hex()}"'
    if isinstance(value, str):
        return f'"{value.translate(ESCAPED)}"'
    inner, colon = (None, ":") if indent is None else (indent + "  ", ": ")
    parts = []
    if isinstance(value, dict):
        for key in sorted(value, key=key_order):
            parts.append(write(key) + colon + write(value[key], inner))
    else:
        assert isinstance(value, list)
        for item in value:
            parts.append(write(item, inner))
    body = ",".join(parts)
    if parts and inner:
        body = ",".join(f"\n{inner}{part}" for part in parts) + f"\n{indent}"
    return f"{{{body}}}" if isinstance(value, dict) else f"[{body}]"


# The adapter

def digest(document: bytes) -> str:  # B12
    decode(document)
    return hashlib.sha256(document).hexdigest()


def answer(operation: str, given: bytes) -> tuple[int, bytes, str]:
    """The exit status, standard output and standard error of one operation."""
    try:
        if operation == "hash":
            return 0, f"{digest(given)}\n".encode(), ""
        if operation == "encode":
            return 0, encode(parse(given)), ""
        if operation == "decode":
            return 0, f"{write(decode(given))}\n".encode(), ""
    except Refusal as refusal:
        return 1, b"", f"{refusal}\n"
    return 3, b"", f"{operation} is not offered\n"


def serve(operation: str, answer: Callable[[str, bytes], tuple[int, bytes, str]]) -> int:
    """Speaks either protocol on the standard streams, and gives the exit status."""
    if operation == "batch":
        for line in sys.stdin:
            number, operation, digits = line.split(" ")
            status, output, message = answer(operation, bytes.fromhex(digits))
            print(number, status, (output + message.encode()).hex(), flush=True)
        return 0
    status, output, message = answer(operation, sys.stdin.buffer.read())
    sys.stdout.buffer.write(output)
    sys.stderr.write(message)
    return status


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: reference.py hash|encode|decode|batch < INPUT")
    sys.exit(serve(sys.argv[1], answer))
