"""The cases of jcs.json, matrix.json and tuf.json, as (rule, description, text).

Only those of F2 have a scalar at the top, so that refusing one fails that rule and no other.
"""
import math
from collections.abc import Iterator

from accepted import Cases, each, quoted, with_keys
from refused_bytes import BAD_UTF8
from refused_text import grammar

# The rules whose inputs must be refused, and the level that asks for it.
REFUSAL_LEVELS = (dict.fromkeys(["J6", "J7", "M4", "M5", "O4"], "refusal")
                  | dict.fromkeys(["J8", "J9"], "strict"))
LEFT_OPEN = {"J10", "M6", "O5"}


def items(rule: str, values: dict[str, str]) -> Cases:
    return each(rule, {description: f"[{value}]" for description, value in values.items()})


def strings(rule: str, contents: dict[str, str]) -> Cases:
    for description, content in contents.items():
        yield rule, f"{description} in a string", f'["{content}"]'
        yield rule, f"{description} in a key", f'{{"{content}":0}}'


def unsorted(rule: str, key_sets: dict[str, list[str]]) -> Cases:
    """Each set in two orders, so that leaving it as it came cannot pass."""
    for description, keys in key_sets.items():
        yield rule, description, f"[{with_keys(*keys)},{with_keys(*reversed(keys))}]"


def nested(depth: int) -> str:
    return '[{"b":0,"a":' * (depth // 2) + "1" + "}]" * (depth // 2)


# What the forms share

def layout() -> Cases:
    yield from each("F1", {
        "an empty array": "[ ]", "an empty object": "{\n}", "the words": "[null, true, false]",
        "the words as members": '{"t": true, "n": null, "f": false}',
        "empty values as members": '{"s": "", "o": {}, "a": [], "z": 0}',
        "empty containers inside": "[[], {}, [[]], [{}]]",
        "every kind of white space": ' \t\r\n{ "a"\t:\r[ 1\n, 2 ] , "b" : { } }\r\n',
        "indented text": '{\n  "a": [\n    1,\n    2\n  ]\n}\n',
        "white space in strings stays": '{" a ": " , : [ ] { } "}',
        "items keep their order": '[3, 1, 2, "b", "a"]', "equal items stay": "[1, 1, [], []]",
        "true is not one": "[true, 1, false, 0]", "twenty levels": nested(20),
        "a thousand items": f"[{', '.join(map(str, range(1000, 0, -1)))}]"})
    yield from each("F2", {
        "null alone": "null", "true alone": " true", "false alone": "false\n",
        "a number alone": "-12", "zero alone": "0", "a string alone": r'"\u0041"',
        "the empty string alone": '""'})


def characters() -> Cases:
    yield from strings("F3", {
        "nothing": "", "printable ASCII": quoted(bytes(range(0x20, 0x7f)).decode())[1:-1],
        "a solidus": r"/\/", "HTML marks": "<a href='x'>&=</a>", "delete": "\x7f\\u007f",
        "C1 controls": "\x80\x85\x9f\\u0085", "a no-break space": "\u00a0",
        "two bytes": "\u00e9\u07ff", "three bytes": "\u0800\u65e5\u20ac",
        "four bytes": "\U00010000\U0001f40d\U0010fffd", "escaped letters": r"\u0041\u00e9\u65e5",
        "capital hex digits": r"\u00E9\u20AC", "an escaped pair": r"\ud83d\udc0d\uD800\uDC00",
        "beside the surrogates": r"\ud7ff\ue000", "line separators": "\u2028\u2029\\u2028",
        "a byte-order mark": "\ufeffa\\ufeff", "the replacement character": "\ufffd",
        "invisible characters": "\u00ad\u200b\u202e", "an unassigned code point": "\u0378",
        "compatibility characters": "\ufb01\u00b2\uff21"})
    yield from items("F3", {
        "strings like other values": '"1.0", "1e2", "-0", "true", "null", "[ ]", "NaN"',
        "strings like dates": '"2030-01-02T03:04:05.000+01:00", "2030-01-02"',
        "strings like templates": '"%s %n {0} ${x} $& $1"',
        "a long string": quoted("abc\u00e9\U0001f40d" * 1000)})
    for key in "toJSON", "__proto__", "constructor", "hasOwnProperty", "length", "$ref":
        yield "F3", f"the key {key}", f'{{"z":1,"{key}":{{"y":2,"x":3}},"A":4}}'
    yield "F3", "the members of a signature", '{"unsigned":{},"signatures":[],"signed":1}'


def unnormalized() -> Cases:
    yield from strings("F3", {"a combining accent": "e\u0301", "the Angstrom sign": "\u212b",
                              "marks out of order": "a\u0301\u0323"})
    yield "F3", "keys that differ only in normalization", with_keys("\u00e9", "e\u0301")


def sorting() -> Cases:
    yield from unsorted("F4", {
        "two keys": ["a", "b"], "a prefix is first": ["aa", "a", "aaa", "ab"],
        "the empty key is first": ["a", "", " "], "longer keys may be first": ["b", "aaa", "c"],
        "capitals are first": ["a", "B", "A", "b"], "digits are not numbers": ["10", "9", "1", "2"],
        "digits among other keys": ["a", "1", "-1", "", "01", "4294967295", "!"],
        "digits at the end": ["a10", "a9", "a1"], "punctuation": ["_", "a", "Z", "-", ".", "~"],
        "the closing quote takes no part": ["a", "a ", "a!", "a#"],
        "the colon takes no part": ["a", "a1", "a:", "a;"],
        "a quote sorts unescaped": ['"', "#", "A", "]"],
        "controls sort unescaped": ["\n", "\t", "\x1f", " ", "A", "\b", "\r"],
        "keys go on after a NUL": ["a\0b", "a", "a\0", "a\0a"],
        "bytes are unsigned": ["\u00e9", "z", "\x7f", "\x80"],
        "no locale": ["\u00e4", "b", "a", "\u00c4", "\u00df", "st"],
        "low bytes decide last": ["\u0100", "\u00ff", "\u0201", "\u0102"],
        "code units are unsigned": ["\u8000", "\u7fff", "a"],
        "three hundred keys": [f"k{n * 7 % 300}" for n in range(300)]})
    yield from unsorted("F4", {f"a difference after {size} bytes": ["x" * size + c for c in "bca"]
                               for size in (7, 8, 16, 64, 300)})
    yield from each("F4", {
        "escaped keys": r'{"\u0062":1,"a":2,"\u0063":3,"\/":4}',
        "an object in an object": '{"b":{"d":1,"c":2},"a":{"f":3,"e":4}}',
        "objects in arrays": '[[{"b":1,"a":2}],{"d":[{"f":3,"e":4}],"c":5}]',
        "values take no part": '{"b":1,"c":0,"a":2}',
        "one key at several levels": '{"a":{"a":{"b":1,"a":2}},"b":{"a":3}}'})


def escapes(rule: str) -> Cases:
    yield from items(rule, {f"U+{code:04X}": f'"\\u{code:04X}"' for code in range(0x20)})
    yield from strings(rule, {
        "a quote": r"\"\u0022", "a backslash": r"\\\u005c", "the short escapes": r"\b\f\n\r\t",
        "a backslash then a letter": r"\\n\\u0041\\/", "a backslash then a quote": r"\\\"",
        "a backslash at the end": r"a\\", "text after a NUL": r"a\u0000b",
        "a control then digits": r"\u000123", "CRLF": r"a\r\nb"})
    yield rule, "an escape at each offset", quoted(" ".join(
        "x" * size + '"\n' for size in range(70))).join("[]")


def planes(rule: str) -> Cases:
    """Where the order of UTF-16 and that of code points part, and where they must not."""
    yield from unsorted(rule, {
        "an emoji and a full-width tilde": ["\U0001f40d", "\uff5e"],
        "the first pair and U+E000": ["\U00010000", "\ue000"],
        "the last plane and U+FFFD": ["\U0010fffd", "\ufffd"],
        "the first pair and U+D7FF": ["\U00010000", "\ud7ff"],
        "after a common prefix": ["key\U0001f40d", "key\uff5e", "key"],
        "after a long prefix": ["\u00e9" * 40 + end for end in ("\U0001f40d", "\uff5e")],
        "after a common pair": ["\U0001f40d\U0001f40d", "\U0001f40d\uff5e"],
        "pairs with one high half": ["\U0001f601", "\U0001f600"],
        "pairs with different high halves": ["\U00010400", "\U000103ff"],
        "every length of UTF-8": ["\uff5e", "a", "\U0001f40d", "\u00e9", "\u65e5", "\U00020000"]})
    yield rule, "escaped pairs", r'{"\uff5e":1,"\ud83d\udc0d":2,"\ue000":3}'
    yield rule, "in an inner object", '{"a":[{"\uff5e":1,"\U0001f40d":2,"\uff5f":3}]}'


def lone_surrogates(rule: str) -> Cases:
    return strings(rule, {
        "a lone high": r"\ud800", "a lone low": r"\udead", "a reversed pair": r"\udc00\ud800",
        "two highs": r"\udbff\udbff", "a high then a letter": r"\ud83dx",
        "a high then another escape": r"\ud83d\u0041", "a low after a pair": r"\ud83d\udc0d\udc0d"})


def integers(rule: str) -> Cases:
    yield rule, "int 0", "[0]"
    for number in (1, 10, 255, 65536, 10**6, 10**7, 2**24 + 1, 2**31 - 1, 2**31, 2**32, 10**10,
                   1767225600123, 10**15, 10**15 + 1, 2**53 - 1):
        yield rule, f"int {number} of either sign", f"[{number},{-number}]"


def common() -> Cases:
    yield from layout()
    yield from characters()
    yield from sorting()


NONCHARACTERS = {"U+FFFF": "\uffff", "U+FFFE": r"\ufffe", "U+FDD0": "\ufdd0",
                 "U+10FFFF": r"\udbff\udfff"}
FRACTIONS = {"a half": "0.5", "one and a half": "1.5", "a negative fraction": "-2.25",
             "a fraction by exponent": "1e-1", "a fraction left by an exponent": "1.25e1",
             "nearly one": "0.9999999999999999", "just over one": "1.0000000000000002",
             "a tiny fraction": "5e-324", "a large fraction": "4503599627370495.5",
             "a fraction in an object": '{"a":{"b":0.1}}', "a fraction after integers": "1,2,3.5"}
INTEGER_VALUES = {"minus zero": "-0", "zero with a point": "0.0", "minus zero with a point": "-0.0",
                  "one with a point": "1.0", "an exponent": "1e10", "a capital exponent": "-2E+3",
                  "a point and an exponent": "1.5e1", "a negative exponent": "100e-2"}


# RFC 8785

def doubles() -> Cases:
    yield from integers("J3")
    yield from items("J3", {
        "a point and zeros": "1.0, 100.00, -5.0", "zeros after a fraction": "4.50, 0.10",
        "zero in other spellings": "0.0, 0e0, 0.000E+5, 0e-400", "a capital E": "1E2, 1E+2, 1E-2",
        "zeros in an exponent": "1e002, 1e-002, 1e+00", "an exponent moves the point": "1.25e1",
        "a negative exponent gives an integer": "1500e-2", "many zeros first": f"0.{'0' * 40}1",
        "many zeros last": f"1.5{'0' * 400}", "zeros cancel an exponent": f"0.{'0' * 399}1e400",
        "seventeen digits of a tenth": "0.10000000000000001", "too fine for binary32": "16777217.0",
        "twenty digits": "0.12345678901234567891", "a tie goes down to even": "9007199254740993.0",
        "a tie goes up to even": "9007199254740995.0", "just past a tie": "9007199254740993.001",
        "just short of a tie": "9007199254740994.999", "a tie by exponent": "1e23",
        "up to the least subnormal": "2.4703282292062328e-324",
        "beside the least normal": "2.2250738585072011e-308, 2.2250738585072012e-308",
        "down to the greatest double": "1.7976931348623158e308",
        "wrong if scaled by a power of ten": "8.41e21, 1.23e-20, 6.9294956446009195e15, 7.3e-300"})
    yield from items("J4", {
        "a tenth": "0.1", "a sum of tenths": "0.30000000000000004", "a third": repr(1 / 3),
        "sixteen digits": "0.7999999999999999", "pi": repr(math.pi), "a price": "19.99",
        "the least subnormal": "4.9406564584124654e-324", "two subnormal steps": "9.9e-324",
        "the greatest subnormal": "2.2250738585072009e-308",
        "the least normal": "2.2250738585072014e-308",
        "the greatest double": "1.7976931348623157e308",
        "the least double": "-1.7976931348623157e308",
        "a tie with even below": "1125899906842624.25",
        "a tie with even above": "1125899906842624.75", "a tie in a fraction": "93.324859619140625",
        "an end of the interval counts": "2e23, 8.41e21, 9.5e21",
        "either side of 1e23": "9.999999999999997e22, 1.0000000000000001e23",
        "large integers are padded with zeros": "123456789012345677824.0"})
    # Below a power of two the doubles are twice as dense.
    for power in -1021, -1017, -808, -383, -140, -77, -44, -24, -20, 53, 55, 63, 64, 68, 89, 976:
        edge = 2.0**power
        three = math.nextafter(edge, 0), edge, math.nextafter(edge, math.inf)
        name = f"minus {-power}" if power < 0 else power
        yield "J4", f"around two to the {name}", f"[{','.join(f'{x:.18e}' for x in three)}]"
    for power in (*range(-9, 24), -10, -99, -100, -307, 99, 100, 307):
        name = f"minus {-power}" if power < 0 else power
        yield "J5", f"ten to the {name}", f"[1e{power},-1.5e{power},1.2345678901234567e{power}]"
    yield from items("J5", {"just below 1e21": "9.999999999999999e20",
                            "just above 1e21": "1.0000000000000001e21",
                            "just below a millionth": "9.999999999999997e-7",
                            "zeros inside": "100.001, 1.001e30, 1.001e-30"})


def not_i_json() -> Iterator[tuple[str, str, str | bytes]]:
    yield from each("J8", {
        "different values": '{"a":1,"a":2}', "equal values": '{"a":1,"a":1}',
        "a null first value": '{"a":null,"a":1}', "not adjacent": '{"a":1,"b":2,"a":3}',
        "the empty key": '{"":1,"":2}', "equal once unescaped": r'{"a":1,"\u0061":2}',
        "a pair and its character": '{"\U0001f40d":1,"\\ud83d\\udc0d":2}',
        "in an inner object": '[{"b":{"a":1,"a":2}}]',
        "around an inner object": '{"a":{"b":1},"a":2}'})
    for _, description, text in grammar():
        yield "J9", description, text
    yield from items("J9", {
        "a raw line feed": '"\n"', "a raw tab": '"\t"', "a raw NUL": '"\0"',
        "an x escape": r'"\x41"', "an escaped apostrophe": r'"\'"', "three hex digits": r'"\u041"',
        "a signed escape": r'"\u+041"', "the bytes of Canon text": 'h"00"',
        "NaN as an item": "NaN", "a leading zero in an item": "01", "a plus sign in an item": "+1",
        "no fraction in an item": "1."})
    for description, raw in BAD_UTF8.items():
        if "after NUL" not in description:
            yield "J9", f"{description} in a string", b'["%b"]' % bytes.fromhex(raw)
    yield "J9", "Latin-1 in a key", b'{"caf\xe9":0}'


def jcs() -> Iterator[tuple[str, str, str | bytes]]:
    yield from common()
    yield from unnormalized()
    yield from escapes("J1")
    yield from planes("J2")
    yield from doubles()
    yield from lone_surrogates("J6")
    yield from items("J7", {
        "overflow": "1e400", "negative overflow": "-2e308", "an integer too large": "9" * 400,
        "just overflowing": "1.7976931348623159e308", "overflow in an object": '{"a":1e999}',
        "an exponent past 32 bits": "1e4294967297"})
    yield from not_i_json()
    yield from items("J10", {
        "minus zero": "-0", "minus zero with a point": "-0.0", "minus zero by exponent": "-0e1",
        "underflow": "1e-400", "negative underflow": "-1e-400"})
    for number in 2**53, 2**53 + 1, 2**53 + 3, 2**63 - 1, 2**64, 2 * 10**19, 2**68, 10**21:
        yield "J10", f"int {number} of either sign", f"[{number},{-number}]"
    yield from strings("J10", NONCHARACTERS)
    yield "J10", "two hundred levels", nested(200)


# Matrix and OLPC

def matrix() -> Cases:
    yield from common()
    yield from unnormalized()
    yield from strings("F3", NONCHARACTERS)
    yield from escapes("M1")
    yield from planes("M2")
    yield from integers("M3")
    yield from items("M4", FRACTIONS | {
        "one past the greatest": str(2**53), "one past the least": str(-2**53),
        "an int that no double holds": str(2**53 + 1), "the greatest of 64 bits": str(2**63 - 1),
        "wrapping to one in 64 bits": str(2**64 + 1), "too large by exponent": "1e16",
        "too large with a point": f"{2**53}.0", "beyond any double": "1e400"})
    yield from lone_surrogates("M5")
    yield from items("M6", INTEGER_VALUES | {
        "the greatest by exponent": "9.007199254740991e15", "underflow": "1e-999",
        "a fraction that a double loses": "1.0000000000000000001"})
    yield "M6", "two hundred levels", nested(200)


def tuf() -> Cases:
    yield from common()
    yield from strings("F3", NONCHARACTERS)
    yield from escapes("O1")
    yield from planes("O2")
    yield from integers("O3")
    yield from items("O4", FRACTIONS)
    yield from items("O5", INTEGER_VALUES)
    for number in 2**53, 2**53 + 1, 2**63 - 1, 2**63, 2**64 + 1, 10**21:
        yield "O5", f"int {number} of either sign", f"[{number},{-number}]"
    yield "O5", "two hundred levels", nested(200)


FORM_CASES = {"jcs": jcs, "matrix": matrix, "tuf": tuf}
