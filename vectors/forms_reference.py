#!/usr/bin/python3
"""The three forms of canonical JSON in plain Python. Comments cite the rules of spec/forms.md.

As a module it offers FORMS[name].format(text). As a program, it is an adapter for
`bxm-canon conform --form NAME`, with or without --batch. Where a form lets an input be refused
or written, it is written.
"""
import math
import sys
from decimal import Decimal

from reference import Parser, Refusal, serve


class Json(Parser):
    """Canon text without bytes, and with each number left as it is spelled."""

    def number(self) -> bytes:
        return self.literal()

    def value(self, depth: int) -> object:
        self.need(not self.mark(b'h"'), "expected a value")  # J9
        return super().value(depth)

    def document(self) -> object:
        value = self.value(0)  # F2
        self.space()
        self.need(self.at == len(self.text), "more after the value")
        return value


def require(holds: bool, literal: str) -> None:
    if not holds:
        raise ValueError(f"this form has no number {literal}")


class Form:
    ESCAPES = {code: f"\\u{code:04x}" for code in range(0x20)} | {  # J1, M1
        ord(raw): "\\" + letter for raw, letter in zip('"\\\b\f\n\r\t', '"\\bfnrt')}

    def order(self, key: str) -> bytes:  # M2, O2
        return key.encode()

    def number(self, literal: str) -> str:
        raise NotImplementedError

    def string(self, string: str) -> str:  # F3
        return '"' + string.translate(self.ESCAPES) + '"'

    def write(self, value: object) -> str:  # F1
        if isinstance(value, bytes):
            return self.number(value.decode())
        if isinstance(value, str):
            return self.string(value)
        if isinstance(value, list):
            return "[" + ",".join(map(self.write, value)) + "]"
        if isinstance(value, dict):
            keys = sorted(value, key=self.order)  # F4
            return "{" + ",".join(f"{self.string(k)}:{self.write(value[k])}" for k in keys) + "}"
        return "null" if value is None else str(value).lower()

    def format(self, text: bytes) -> bytes:
        return self.write(Json(text).document()).encode()


def shortest(number: float) -> tuple[str, int]:  # J4
    """The digits of a positive double, and the power of ten of the first."""
    decimal = Decimal(repr(number))
    return "".join(map(str, decimal.as_tuple().digits)).rstrip("0"), decimal.adjusted()


class Jcs(Form):
    def order(self, key: str) -> bytes:  # J2
        return key.encode("utf-16-be")

    def number(self, literal: str) -> str:
        number = float(literal)  # J3
        require(math.isfinite(number), literal)  # J7
        if number == 0:
            return "0"
        return ("-" if number < 0 else "") + self.notation(*shortest(abs(number)))

    def notation(self, digits: str, power: int) -> str:  # J5
        if not -6 <= power < 21:
            return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{power:+}"
        if power < 0:
            return "0." + "0" * (-power - 1) + digits
        whole, fraction = digits[:power + 1].ljust(power + 1, "0"), digits[power + 1:]
        return f"{whole}.{fraction}" if fraction else whole


class Matrix(Form):
    def number(self, literal: str) -> str:  # M3, M4
        double = float(literal)
        require(double.is_integer() and -2**53 < double < 2**53, literal)
        return str(int(double))


class Tuf(Form):
    ESCAPES = {ord('"'): '\\"', ord("\\"): "\\\\"}  # O1

    def number(self, literal: str) -> str:  # O3, O4
        exact = Decimal(literal)
        require(exact == exact.to_integral_value(), literal)
        return str(int(exact))


FORMS = {"jcs": Jcs(), "matrix": Matrix(), "tuf": Tuf()}


def answer(form: str, given: bytes) -> tuple[int, bytes, str]:
    """The exit status, standard output and standard error of `fmt --form`."""
    if form not in FORMS:
        return 3, b"", f"{form} is not offered\n"
    try:
        return 0, FORMS[form].format(given), ""
    except (Refusal, ValueError) as refusal:
        return 1, b"", f"{refusal}\n"


if __name__ == "__main__":
    if sys.argv[1:-1] != ["fmt", "--form"] and sys.argv[1:] != ["batch"]:
        sys.exit("usage: forms_reference.py fmt --form jcs|matrix|tuf < JSON, or batch")
    sys.exit(serve(sys.argv[-1], answer))
