"""Mistakes that implementers make, as edits to vectors/reference.py.

Each is (the rule whose cases must catch it, the old source, the new source).
"""

ORDER = "return key.encode()"
UTF8 = "return raw.decode()"
KEY = "key = self.string()\n        if key == previous"
DEPTH = "if depth >= MAX_DEPTH:"
SIZE = "if size > (len(self.data) - self.at) // least_bytes_each:"
OVERLONG = "if shift > 0 and byte == 0:"
TIE = "if 2 * rest >= unit else"

FAULTS = {
    "signed key order": ("B10", ORDER, "return bytes(b ^ 0x80 for b in key.encode())"),
    "UTF-16 key order": ("B10", ORDER, "return key.encode('utf-16-be')"),
    "shorter keys first": ("B10", ORDER, "return sized(key.encode())"),
    "key order ignores case": ("B10", ORDER, "return key.lower().encode()"),
    "keys sorted as quoted": ("B10", ORDER, "return write(key).encode()"),
    "keys cut at a NUL": ("R12", ORDER, "return key.encode().partition(b'\\0')[0]"),
    "keys compared by 8 bytes": ("R12", ORDER, "return key.encode()[:8]"),
    "an empty key resets the order": ("R11", "key == previous", "previous and key == previous"),
    "repeats allowed": ("R11", "if key == previous:", "if False:"),
    "UTF-8 unchecked in keys": (
        "R10", KEY, KEY.replace("self.string()", "self.take(self.size(1)).decode('latin-1')")),
    "length unchecked in keys": (
        "R9", KEY, KEY.replace("self.string()", "self.take(self.varint()).decode('latin-1')")),
    "overlong allowed in sizes": (
        "R4", OVERLONG, "if shift > 0 and byte == 0 and self.data[start - 1] == INT:"),
    "only two-byte overlongs": ("R4", OVERLONG, "if shift == 7 and byte == 0:"),
    "a tenth byte of zero": ("R4", OVERLONG, "if 0 < shift < 63 and byte == 0:"),
    "bits past 64 dropped": ("R3", "shift == 63 and byte > 1", "shift == 63 and byte > 0x7f"),
    "no ten-byte varints": ("B3", "shift == 63 and byte > 1", "shift == 63"),
    "sizes cut to 32 bits": ("R9", "size = self.varint()", "size = self.varint() & 0xffffffff"),
    "signed sizes": ("R9", SIZE, SIZE.replace("size >", "2**63 > size >")),
    "an entry taken for one byte": ("R9", "self.size(2)", "self.size(1)"),
    "an entry taken for three bytes": ("B9", "self.size(2)", "self.size(3)"),
    "depth one too many": ("R8", DEPTH, "if depth > MAX_DEPTH:"),
    "depth one too few": ("B11", DEPTH, "if depth >= MAX_DEPTH - 1:"),
    "empty containers are free": (
        "R8", DEPTH, "if depth >= MAX_DEPTH and self.data[self.at:][:1] != b'\\0':"),
    "maps add no depth": ("R8", "entries[key] = self.value(depth + 1)",
                          "entries[key] = self.value(depth)"),
    "overlong UTF-8 of two": ("R10", UTF8, r"return tolerating(raw, b'[\xc0\xc1][\x80-\xbf]')"),
    "overlong UTF-8 of three": ("R10", UTF8, r"return tolerating(raw, b'\xe0[\x80-\xbf]{2}')"),
    "overlong UTF-8 of four": ("R10", UTF8, r"return tolerating(raw, b'\xf0[\x80-\xbf]{3}')"),
    "encoded surrogates": ("R10", UTF8, r"return tolerating(raw, b'\xed[\x80-\xbf]{2}')"),
    "past U+10FFFF": ("R10", UTF8, r"return tolerating(raw, b'\xf4[\x80-\xbf]{3}')"),
    "a cut last character": ("R10", UTF8, r"return tolerating(raw, b'[\xc2-\xf4]$')"),
    "a stray continuation": ("R10", UTF8, r"return tolerating(raw, b'^[\x80-\xbf]')"),
    "a mark stripped from strings": ("B7", UTF8, "return raw.decode('utf-8-sig')"),
    "strings normalized": ("B7", UTF8, "return unicodedata.normalize('NFC', raw.decode())"),
    "the string's start as offset": ("R10", "offset + error.start", "offset"),
    "negative zero allowed": ("R7", "math.copysign(1, number) < 0", "number < 0"),
    "only plus infinity": ("R6", "math.isinf(number)", "number == math.inf"),
    "little-endian floats": ("B5", '">d"', '"<d"'),
    "trailing zeros ignored": ("R13", "decoder.at < len(data)", "any(data[decoder.at:])"),
    "the tag's top bit ignored": ("R2", "tag = self.take(1)[0]", "tag = self.take(1)[0] & 0x7f"),
    "ints read through a double": ("B4", "return int(literal)", "return int(float(literal))"),
    "unsigned ints allowed": ("T3", "int(literal) < 2**63", "int(literal) < 2**64"),
    "the last repeat wins": ("T8", "if key in entries:", "if False:"),
    "capital hex in bytes": ("T7", "self.span(HEX)", "self.span(HEX + b'ABCDEF')"),
    "isspace for white space": ("T1", r'b" \t\n\r"', r'b" \t\n\r\v\f"'),
    "raw tabs in strings": ("T5", "range(0x20, 0x100)", "range(9, 0x100)"),
    "any escape ends a pair": ("T6", "0xdc00 <= low <= 0xdfff", "0xdc00 <= low"),
    "the host's float printing": ("N5", "return write_float(value)", "return repr(value)"),
    "seventeen digits": ("N4", "return write_float(value)", "return f'{value:.17}'"),
    "ties to even": ("N4", TIE, "if (2 * rest, below % 2) >= (unit, 1) else"),
    "JavaScript's thresholds": ("N5", "-4 <= power < 16", "-6 <= power < 21"),
    "the host's string printing": (
        "N3", "f'\"{value.translate(ESCAPED)}\"'", "json.dumps(value, ensure_ascii=False)"),
    "capital hex in escapes": ("N3", "{code:04x}", "{code:04X}"),
}
