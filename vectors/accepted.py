"""The cases of valid.json, as (rule, description, text)."""
import json
from collections.abc import Iterator

Cases = Iterator[tuple[str, str, str]]


def quoted(string: str) -> str:
    return json.dumps(string, ensure_ascii=False)


def with_keys(*keys: str) -> str:
    return "{" + ",".join(f"{quoted(key)}:{n}" for n, key in enumerate(keys)) + "}"


def each(rule: str, texts: dict[str, str]) -> Cases:
    return ((rule, description, text) for description, text in texts.items())


def scalars() -> Cases:
    every = ["null", "false", "true", "1", "1.0", 'h"01"', '"1"', "[]", "{}"]
    yield "B1", "every type as an item", f"[{','.join(every)}]"
    yield "B1", "every type as a map value", "{%s}" % ",".join(
        f'"{n}":{text}' for n, text in enumerate(every))
    yield "B1", "a document that is also white space and digits", '"\\t\\n\\r 1"'
    for word in every[:3]:
        yield "B2", word, word
    for size in range(1, 10):
        edge = 2**(7 * size - 1)
        yield "B3", f"the largest {size}-byte varint", str(-edge)
        yield "B3", f"the smallest {size + 1}-byte varint", str(edge)
    for size in 127, 128, 16383, 16384:
        yield "B3", f"string length {size}", quoted("s" * size)
    for size in 127, 128, 256:
        yield "B3", f"bytes length {size}", f'h"{"a5" * size}"'
        yield "B3", f"key length {size}", with_keys("k" * size)
        yield "B3", f"array count {size}", f"[{','.join('0' * size)}]"
        yield "B3", f"map count {size}", with_keys(*map(str, range(size)))
    for number in (0, 1, 63, 65, 2**31 - 1, 2**31, 2**31 + 1, 2**32, 2**53, 2**53 + 1, 2**62 - 1,
                   2**63 - 1):
        yield "B4", f"int {number}", str(number)
        if number:
            yield "B4", f"int minus {number}", str(-number)
    yield "B4", "the least int", str(-2**63)
    yield from each("B5", {
        "zero": "0.0", "one is not the int": "1.0", "minus one": "-1.0",
        "eight different bytes": "8.20788039913184e-304", "too fine for binary32": "0.1",
        "exact in binary32": "1.5", "the least subnormal": "5e-324",
        "the least negative subnormal": "-5e-324",
        "the greatest subnormal": "2.225073858507201e-308",
        "the least normal": "2.2250738585072014e-308",
        "the least negative normal": "-2.2250738585072014e-308",
        "the greatest float": "1.7976931348623157e308",
        "the least float": "-1.7976931348623157e308", "negative zero in reverse": "6.3e-322",
        "infinity in reverse": "3.0418e-319", "two to the 63": "9223372036854775808.0"})
    yield from each("B6", {
        "empty bytes": 'h""', "a NUL": 'h"00"', "not UTF-8": 'h"ffc080"',
        "UTF-8 stays bytes": 'h"616263"', "every byte": f'h"{bytes(range(256)).hex()}"',
        "holding a bad document": '[h"038000",1]', "ending in a line feed": 'h"0d0a"'})


def strings() -> Cases:
    edges = (0, 0x7f, 0x80, 0x7ff, 0x800, 0xfff, 0x1000, 0xcfff, 0xd000, 0xd7ff, 0xe000, 0xfdd0,
             0xfeff, 0xfffd, 0xfffe, 0xffff, 0x10000, 0x3ffff, 0x40000, 0xfffff, 0x100000, 0x10ffff)
    for code in edges:
        yield "B7", f"U+{code:04X} in a string", quoted(chr(code))
        yield "B7", f"U+{code:04X} in a key", with_keys(chr(code))
    for edge in 8, 16, 32, 64:
        yield "B7", f"a character across byte {edge}", quoted("a" * (edge - 2) + "\U0001f40db")
    yield from each("B7", {
        "the empty string": '""', "text after a NUL": quoted("a\0b"),
        "a decomposed accent": quoted("e\u0301"), "a composed accent": quoted("\u00e9"),
        "a compatibility ligature": quoted("\ufb01"), "spaces at both ends": '" a "',
        "64 characters in 128 bytes": quoted("\u00e9" * 64)})


def containers() -> Cases:
    yield from each("B8", {
        "the empty array": "[]", "one item": "[1]", "items keep their order": "[3,1,2]",
        "items may repeat": "[1,1,1.0,true]", "empty arrays inside": "[[],[[]],[]]",
        "a count equal to the bytes left": "[null,null,null]"})
    yield from each("B9", {
        "the empty map": "{}", "a count of half the bytes left": '{"":null}',
        "one entry": '{"a":1}', "a null value is kept": '{"a":null,"b":1}',
        "a key that looks like a tag": with_keys("\x06\x01a"),
        "the same key inside": '{"a":{"a":{"a":1}}}', "the same key next door": '[{"a":1},{"a":2}]',
        "keys that JavaScript objects have": with_keys("__proto__", "constructor", "toString")})
    ascending = {
        "the empty key": ("", "a"), "empty before NUL": ("", "\0"), "a prefix": ("a", "aa"),
        "longer first": ("aa", "b"), "capitals first": ("Z", "a"), "case differs": ("A", "a"),
        "digits are not numbers": ("10", "9"), "bytes are unsigned": ("z", "\u00e9"),
        "either side of 80": ("\x7f", "\x80"), "not UTF-16 order": ("\uff5e", "\U0001f40d"),
        "differing after a NUL": ("a\0a", "a\0b"), "a trailing NUL": ("a", "a\0"),
        "equal once normalized": ("e\u0301", "\u00e9"), "not by escaped form": ("\n", "A"),
        "not by quoted form": ("a", "a!"), "a trailing space": ("a", "a "),
        "the first difference decides": ("az", "ba"), "a two-byte length": ("a" * 128, "b"),
        **{f"differing after {n} bytes": ("k" * n + "a", "k" * n + "\u00e9")
           for n in (7, 8, 16, 32, 64)}}
    for description, (low, high) in ascending.items():
        yield "B10", description, with_keys(high, low)
    yield from each("B10", {
        "an inner map has its own order": '{"c":0,"b":{"z":1,"a":2},"a":{"y":3}}',
        "maps in an array are sorted": '[{"z":1,"y":2},{"b":1,"a":2}]',
        "forty shuffled keys": with_keys(*(chr(48 + n * 17 % 40) for n in range(40)))})
    for depth in 511, 512:
        yield "B11", f"{depth} arrays, the last empty", "[" * depth + "]" * depth
        yield "B11", f"{depth} maps, the last empty", '{"":' * (depth - 1) + "{" + "}" * depth
    yield "B11", "a scalar inside 512 arrays", "[" * 512 + "1" + "]" * 512
    yield "B11", "a scalar inside 512 maps", '{"":' * 512 + "1" + "}" * 512
    yield "B11", "closed containers do not count", "[" + ",".join(["[]", "{}"] * 513) + "]"
    for size in 55, 56, 63, 64, 65:
        yield "B12", f"a document of {size} bytes", quoted("h" * (size - 2))


def reading() -> Cases:
    yield from each("T1", {
        "all four kinds of white space": ' \t\r\n[ \t\r\n1 \t\r\n, \t\r\n2 \t\r\n] \t\r\n',
        "white space in a map": '{ "b" : 1 , "a" : 2 }', "a spaced empty array": "[ ]",
        "a spaced empty map": "{\n}", "a final line feed": "1\n",
        "punctuation in a string": '["]",",","/*","//"]'})
    yield "T2", "characters of each length", quoted("a\u00e9\u20ac\U0001f40d")
    yield from each("T3", {
        "minus zero is zero": "-0", "minus zero in an array": "[-0]",
        "eighteen nines": "9" * 18, "ten to the 18": str(10**18)})
    half = "1.00000000000000011102230246251565404236316680908203125"
    yield from each("T4", {
        "an exponent makes a float": "1e2", "a capital E": "1E2", "a plus exponent": "1e+2",
        "a zero exponent": "1e0", "a minus zero exponent": "1e-0", "a padded exponent": "1e0002",
        "trailing zeros": "1.500", "underflow is zero": "1e-999", "zero with a huge exponent":
        "0e99999999999999999999", "an exponent past 64 bits": "1e-18446744073709551617",
        "a tie goes down to even": "9007199254740993.0", "a tie goes up to even":
        "9007199254740995.0", "a long tie": half, "just over a tie": half + "0" * 800 + "1",
        "just under a tie": half[:-1] + "4" + "9" * 40, "just under half a subnormal":
        "2.4703282292062327e-324", "just over half a subnormal": "2.4703282292062328e-324",
        "negative and just above zero": "-2.4703282292062328e-324",
        "just short of overflow": "1.7976931348623158e308", "at the subnormal border":
        "2.2250738585072011e-308", "digits offset the exponent": "0." + "0" * 400 + "1e401",
        "the exponent offsets digits": "1" + "0" * 400 + "e-400", "inexact by multiplying":
        "8.41e21", "a whole part past 64 bits": "18446744073709551616.0"})
    yield from each("T5", {
        "short escapes": r'"\"\\\/\b\f\n\r\t"', "short escapes in a key": r'{"\"\\\/\b\f\n\r\t":0}',
        "hex of either case": r'"\u00e9\u00E9\uaBcD"', "an escaped NUL": r'"\u0000"',
        "a fifth digit is text": r'"\u00411"', "a final backslash": r'["\\","a"]',
        "an escaped backslash before u": r'"\\u0041"', "an escaped quote by number": r'"\u0022"',
        "keys sort once unescaped": r'{"\u007a":1,"b":2}'})
    yield from each("T6", {
        "the first pair": r'"\ud800\udc00"', "the last pair": r'"\uDBFF\uDFFF"',
        "a pair in a key": r'{"\ud83d\udc0d":0}', "just below the surrogates": r'"\ud7ff"',
        "just above the surrogates": r'"\ue000"'})
    yield from each("T7", {
        "every hex digit": 'h"0123456789abcdef"', "bytes in containers": '{"h":[ h"00" ,h""]}',
        "a string that looks like bytes": r'"h\"00\""'})
    yield "T8", "keys that only look alike", r'{"\\u0061":1,"\u0061":2}'
    yield "T9", "512 arrays and maps", '[{"a":' * 256 + "0" + "}]" * 256
    yield "T9", "brackets in a string do not count", quoted("[{" * 300)
    yield "T11", "a mark that starts a string is kept", quoted("\ufeffa")


def writing() -> Cases:
    yield "N1", "no white space", '{ "b" : [ 1 , true , { } ] , "a" : [ ] , "c" : null }'
    yield "N2", "ints have no exponent", f"[{10**16},{-10**18}]"
    yield "N2", "bytes are padded lowercase hex", 'h"000aabff"'
    for description, string in {
            "every control character": "".join(map(chr, range(32))), "backspace": "\b",
            "form feed": "\f", "lowercase hex": "\x1f\x0b", "quote and backslash": '"\\',
            "the slash": "</", "delete": "\x7f", "C1 controls": "\x80\x85\x9f",
            "line separators": "\u2028\u2029", "markup": "<>&'="}.items():
        yield "N3", f"{description} in a string", json.dumps(string)
        yield "N3", f"{description} in a key", json.dumps({string: 0})
    yield from each("N4", {
        "one digit is enough": "0.299999999999999988897769753748", "sixteen digits":
        "0.7999999999999999", "seventeen digits": "0.30000000000000004",
        "a tie with even below": "93.324859619140625", "a negative tie": "-93.324859619140625",
        "a tie in the first decimal": "1125899906842624.25", "a tie with even above":
        "1125899906842624.75", "a tie with an exponent": "2.98023223876953125e-8",
        "the end of the interval counts": "1e23", "next to that end": "1.0000000000000001e23",
        "a narrow gap below a power of two": "5.684341886080802e-14",
        "the closest of several": "4.9e-324", "a subnormal rounds to a power of ten": "9.9e-324",
        "a hard case for Grisu": "9.5e21", "zeros pad a large float": "1234567890123000.0"})
    yield from each("N5", {
        "the least plain float": "1e-4", "just below plain": "9.999999999999999e-5",
        "the greatest plain float": "9999999999999998.0", "just above plain": "10000000000000000.0",
        "ten to the 15": "1e15", "ten to the 20": "1e20", "ten to the 21": "1e21",
        "ten to the 7": "1e7", "a one-digit exponent": "0.00001", "a point and an exponent":
        "0.00000015", "a three-digit exponent": "1.25e+100", "negative and plain": "-1e-4",
        "negative and small": "-1.5e-5", "negative and large": "-1e+16", "a whole float": "12e1",
        "digits on both sides": "12345e-2"})
    for description, value in {
            "a scalar": 1, "empty containers": [[], {}], "a nested array": [[1, [2]], "a"],
            "a nested map": {"a": {"b": [None]}, "c": 0}}.items():
        yield "N6", f"the pretty form of {description}", json.dumps(value, indent=2)


def accepted() -> Cases:
    for group in scalars, strings, containers, reading, writing:
        yield from group()
