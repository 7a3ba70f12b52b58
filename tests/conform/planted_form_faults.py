"""Mistakes in libraries of canonical JSON, as edits to vectors/forms_reference.py or its parser.

Each is (the rules whose cases must catch it, the old source, the new source). A rule of every form
is tried under each.
"""

STRING = "string.translate(self.ESCAPES)"
SORTED = "sorted(value, key=self.order)"
FORMAT = "self.write(Json(text).document()).encode()"
ITEMS = '",".join(map(self.write, value))'
DOUBLE = "number = float(literal)"
SHORTEST = "decimal = Decimal(repr(number))"
RANGE = "-2**53 < double < 2**53"
ONLY_QUOTES = r'''{ord('"'): '\\"', ord("\\"): "\\\\"}'''
CODE_POINTS = "return key.encode()\n"


def sorted_by(key):
    return "F4", SORTED, f"sorted(value, key=lambda k: {key})"


def escaping(characters):
    escapes = {ord(character): f"\\u{ord(character):04x}" for character in characters}
    return "F3", STRING, f"{STRING}.translate({escapes})"


FORM_FAULTS = {
    "a final line feed": ("F1", FORMAT, FORMAT + " + b'\\n'"),
    "a space after commas": ("F1", ITEMS, ITEMS.replace(",", ", ", 1)),
    "items sorted": ("F1", ITEMS, '",".join(sorted(map(self.write, value)))'),
    "null members dropped": ("F1", "for k in keys)", "for k in keys if value[k] is not None)"),
    "an empty object as an array": (
        "F1", "isinstance(value, list):", "isinstance(value, list) or value == {}:"),
    "only containers at the top": (
        "F2", "value = self.value(0)  # F2",
        "value = self.value(0); self.need(isinstance(value, (list, dict)), 'a scalar')"),
    "ASCII output": (
        "F3", FORMAT, FORMAT.replace("encode()", "encode('ascii', 'backslashreplace')")),
    "an escaped solidus": ("F3", STRING, STRING + r".replace('/', '\\/')"),
    "HTML escaped": escaping("<>&"),
    "delete escaped": escaping("\x7f"),
    "C1 controls escaped": escaping("\x85"),
    "line separators escaped": escaping("\u2028\u2029"),
    "a mark stripped from strings": ("F3", STRING, STRING + r".lstrip('\ufeff')"),
    "compatibility normalized": ("F3", STRING, f"unicodedata.normalize('NFKC', {STRING})"),
    "toJSON stops the sorting": ("F3", SORTED, f"value if 'toJSON' in value else {SORTED}"),
    "__proto__ dropped": ("F3", SORTED, SORTED.replace("value", "value.keys() - {'__proto__'}")),
    "keys left as they came": ("F4", SORTED, "list(value)"),
    "objects in arrays unsorted": (
        "F4", ITEMS, '",".join(json.dumps(v, default=int, separators=",:") for v in value)'),
    "shorter keys first": sorted_by("(len(k), self.order(k))"),
    "key order ignores case": sorted_by("self.order(k.lower())"),
    "keys sorted as escaped": sorted_by("self.order(self.string(k)[1:-1])"),
    "keys sorted with their quotes": sorted_by("self.order(k + '\"')"),
    "array indexes first": sorted_by("(0, int(k)) if k.isdigit() else (1, self.order(k))"),
    "signed key order": sorted_by("[b ^ 0x80 for b in self.order(k)]"),
    "keys cut at a NUL": sorted_by("self.order(k.partition('\\0')[0])"),
    "keys compared by 64 characters": sorted_by("self.order(k[:64])"),

    "capital hex in escapes": ("J1 M1", "{code:04x}", "{code:04X}"),
    "no short escape for backspace": (
        "J1 M1", r"""zip('"\\\b\f\n\r\t', '"\\bfnrt')""", r"""zip('"\\\n\r\t', '"\\nrt')"""),
    "U+001F left raw": ("J1 M1", "range(0x20)", "range(0x1f)"),
    "strings cut at a NUL": (
        "J1 M1 O1", STRING, STRING.replace(".", ".split('\\0')[0].", 1)),
    "keys not escaped": ("J1 M1 O1", "{self.string(k)}", "{chr(34) + k + chr(34)}"),
    "the escapes of JSON": ("O1", ONLY_QUOTES, "Form.ESCAPES"),
    "only quotes escaped": ("O1", ONLY_QUOTES, ONLY_QUOTES.split(", ")[0] + "}"),
    "code point order": ("J2", "utf-16-be", "utf-8"),
    "little-endian order": ("J2", "utf-16-be", "utf-16-le"),
    "UTF-16 order": ("M2 O2", CODE_POINTS, "return key.encode('utf-16-be')\n"),
    "lone surrogates replaced": (
        "J6 M5", "if not 0xd800 <= high <= 0xdfff:",
        "if 0xd800 <= high <= 0xdfff and not self.text.startswith(b'\\\\u', self.at):\n"
        "            return '?'\n        if not 0xd800 <= high <= 0xdfff:"),
    "any escape ends a pair": ("J6 M5", "0xdc00 <= low <= 0xdfff", "True"),

    "numbers left as spelled": ("J3", DOUBLE, "return literal"),
    "long fractions cut": ("J3", DOUBLE, r"number = float(re.sub(r'^(.{18})\d+', r'\1', literal))"),
    "scaled by a power of ten": (
        "J3", DOUBLE, "m, _, e = literal.lower().partition('e'); "
        "number = float(m) * float(f'1e{e or 0}')"),
    "subnormals flushed": ("J4", "if number == 0:", "if abs(number) < sys.float_info.min:"),
    "fifteen digits": ("J4", SHORTEST, "decimal = Decimal(f'{number:.15}')"),
    "seventeen digits": ("J4", SHORTEST, "decimal = Decimal(f'{number:.17}')"),
    "the first precision that reads back": (
        "J4", SHORTEST, "decimal = next(d for p in range(17) "
        "if float(d := Decimal(f'{number:.{p}e}')) == number)"),
    "ties away from zero": ("J4", SHORTEST, "return sys.modules['reference'].shortest(number)"),
    "exact digits of large integers": (
        "J4", SHORTEST, "decimal = Decimal(number if 1e16 < number < 1e21 else repr(number))"),
    "exponents from 1e16": ("J5", "power < 21", "power < 16"),
    "exponents from 1e22": ("J5", "power < 21", "power <= 21"),
    "exponents from 1e-6": ("J5", "-6 <= power", "-6 < power"),
    "no plus in exponents": ("J5", "{power:+}", "{power}"),
    "two digits in exponents": ("J5", "{power:+}", "{power:+03}"),
    "a point after integers": ("J5", "if fraction else whole", "if fraction else whole + '.0'"),
    "infinity as null": (
        "J7", "require(math.isfinite(number), literal)", "if math.isinf(number): return 'null'"),
    "the last repeat wins": ("J8", "if key in entries:", "if False:"),
    "a null repeat is missed": ("J8", "if key in entries:", "if entries.get(key) is not None:"),
    "text after the value": ("J9", "self.at == len(self.text)", "True"),
    "leading zeros": ("J9", 'self.accept(b"0") or ', ""),
    "raw tabs in strings": ("J9", "range(0x20, 0x100)", "range(9, 0x100)"),
    "ill-formed UTF-8 replaced": ("J9", "raw.decode()", "raw.decode(errors='replace')"),
    "the sign of zero kept": ("J10", 'return "0"', "return f'{number:g}'"),
    "large integers kept exact": (
        "J10", DOUBLE, f"if literal.isdigit(): return literal\n        {DOUBLE}"),

    "32-bit integers": ("M3", RANGE, "-2**31 <= double < 2**31"),
    "the range one too narrow": ("M3", RANGE, "abs(double) < 2**53 - 1"),
    "the host's float printing": ("M3", "str(int(double))", "f'{double:g}'"),
    "the range one too wide": ("M4", RANGE, "abs(double) <= 2**53"),
    "no lower bound": ("M4", RANGE, "double < 2**53"),
    "fractions cut": ("M4", "double.is_integer() and ", ""),
    "integers left as spelled": ("M6", "str(int(double))", "literal"),
    "minus zero kept": ("M6", "str(int(double))", "f'{double:.0f}'"),
    "integers wrap at 32 bits": ("O3", "int(exact)", "(int(exact) + 2**31) % 2**32 - 2**31"),
    "fractions let through": (
        "O4", "require(exact == exact.to_integral_value(), literal)",
        "if exact != exact.to_integral_value(): return literal"),
    "integers read through a double": ("O5", "int(exact)", "int(float(exact))"),
    "integers wrap at 64 bits": ("O5", "int(exact)", "(int(exact) + 2**63) % 2**64 - 2**63"),
    "floats that are integers kept": ("O5", "str(int(exact))", "literal"),
}
