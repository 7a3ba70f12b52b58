"""The cases of invalid-text.json, as (rule, description, text)."""
from collections.abc import Iterator

from accepted import Cases, each
from refused_bytes import BAD_UTF8


def as_string_and_key(rule: str, contents: dict[str, str]) -> Cases:
    for description, content in contents.items():
        yield rule, f"{description} in a string", f'"{content}"'
        yield rule, f"{description} in a key", f'{{"{content}":0}}'


def grammar() -> Cases:
    yield from each("T1", {
        "no text": "", "only white space": " \n", "two values": "1 2", "two arrays": "[][]",
        "a comma after the value": "1,", "a spare bracket": "[]]", "an open array": "[1",
        "an open map": '{"a":1', "an open string": '"a', "the wrong bracket": "[1}",
        "the wrong brace": '{"a":1]', "a trailing comma in an array": "[1,]",
        "a trailing comma in a map": '{"a":1,}', "a leading comma": "[,1]", "two commas": "[1,,2]",
        "no comma in an array": "[1 2]", "no comma in a map": '{"a":1 "b":2}',
        "no colon": '{"a" 1}', "no map value": '{"a":}', "a bare key": "{a:1}",
        "a number as a key": "{1:1}", "single quotes": "'a'", "a line comment": "1 // c",
        "a block comment": "/**/1", "a capital word": "True", "a cut word": "nul",
        "a longer word": "nulls", "NaN": "NaN", "Infinity": "Infinity",
        "minus Infinity": "-Infinity", "a leading zero": "01", "a negative leading zero": "-01",
        "a leading zero in a float": "00.5", "a plus sign": "+1", "a lone minus": "-",
        "a space after minus": "- 1", "no whole part": ".5", "no fraction": "1.",
        "no fraction before e": "1.e2", "no exponent": "1e", "only an exponent sign": "1e+",
        "a hex number": "0x10", "an underscore": "1_000", "an Arabic digit": "1\u0661",
        "a form feed as space": "\f1", "a vertical tab as space": "[\v]",
        "a no-break space": "\u00a01", "a NUL after the value": "1\0"})


def scalars() -> Cases:
    yield from each("T3", {
        "one past the greatest int": str(2**63), "one past the least int": str(-2**63 - 1),
        "the greatest unsigned": str(2**64 - 1), "wrapping to one": str(2**64 + 1),
        "nineteen nines": "9" * 19, "five thousand digits": "1" * 5000,
        "out of range in an array": f"[{2**63}]", "out of range in a map": f'{{"a":{2**63}}}'})
    yield from each("T4", {
        "negative zero": "-0.0", "negative zero by exponent": "-0e0", "negative underflow":
        "-1e-999", "negative and just rounding to zero": "-2.4703282292062327e-324",
        "overflow": "2e308", "negative overflow": "-2e308", "just overflowing":
        "1.7976931348623159e308", "a tie that overflows": f"{2**1024 - 2**970}.0",
        "an exponent past 32 bits": "1e4294967297", "an exponent past 64 bits overflows":
        "1e18446744073709551617", "negative zero in an array": "[-0.0]",
        "overflow in a map": '{"a":1e999}'})
    yield from as_string_and_key("T5", {
        "a raw NUL": "\0", "a raw tab": "\t", "a raw line feed": "\n", "a raw U+001F": "\x1f",
        "an x escape": r"\x41", "a v escape": r"\v", "an escaped apostrophe": r"\'",
        "a capital U": r"\U0041", "three hex digits": r"\u041", "a g for a digit": r"\u00g1",
        "a signed escape": r"\u+041", "a braced escape": r"\u{41}"})
    yield "T5", "the text ends in an escape", '"\\'
    yield from as_string_and_key("T6", {
        "a lone high": r"\ud800", "a lone low": r"\udfff", "a reversed pair": r"\udc00\ud800",
        "two highs": r"\udbff\udbff", "two lows": r"\udc00\udc00", "a high then e000":
        r"\ud800\ue000", "a parted pair": r"\ud83d \udc0d"})
    yield from each("T7", {
        "one digit": 'h"0"', "three digits": 'h"abc"', "capital digits": 'h"AB"',
        "a g for a digit": 'h"0g"', "a space inside": 'h"00 11"', "a space after h": 'h "00"',
        "a capital H": 'H"00"', "an escaped digit": r'h"\u00300"', "no closing quote": 'h"00',
        "a 0x prefix": 'h"0x00"', "bytes as a key": '{h"61":1}'})


def containers() -> Cases:
    yield from each("T8", {
        "different values": '{"a":1,"a":2}', "equal values": '{"a":1,"a":1}',
        "a null first value": '{"a":null,"a":1}', "not adjacent": '{"a":1,"b":2,"a":3}',
        "the empty key": '{"":1,"":2}', "equal once unescaped": r'{"a":1,"\u0061":2}',
        "a pair and its character": '{"\U0001f40d":1,"\\ud83d\\udc0d":2}',
        "in an inner map": '[{"b":{"a":1,"a":2}}]', "around an inner map": '{"a":{"b":1},"a":2}',
        "among forty keys": "{" + "".join(f'"{n}":0,' for n in range(40)) + '"7":0}'})
    yield from each("T9", {
        "513 arrays": "[" * 513 + "]" * 513, "513 maps": '{"":' * 512 + "{}" + "}" * 512,
        "513 arrays and maps": '[{"a":' * 256 + "[0]" + "}]" * 256,
        "ten thousand arrays": "[" * 10000 + "]" * 10000})
    yield "T10", "a repeat after wide characters", '{"\u00e9\U0001f40d":1,\n "a":2, "a":3}'
    yield from each("T11", {
        "two marks": "\ufeff\ufeff1", "a mark after a space": " \ufeff1",
        "a mark in an array": "[\ufeff1]", "a mark at the end": "1\ufeff"})


def refused_text() -> Iterator[tuple[str, str, str | bytes]]:
    yield from grammar()
    for description, raw in BAD_UTF8.items():
        if "after NUL" not in description:
            yield "T2", f"{description} in a string", b'"%b"' % bytes.fromhex(raw)
    yield "T2", "Latin-1 in a key", b'{"caf\xe9":0}'
    yield "T2", "a surrogate in a key", b'{"\xed\xa0\x80":0}'
    yield "T2", "UTF-16", "\ufeff[1]".encode("utf-16-le")
    yield from scalars()
    yield from containers()
