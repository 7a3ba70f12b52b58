"""The cases of invalid.json, as (rule, description, hex)."""
from accepted import Cases, each
from reference import sized, varint

# What stands before and after a varint, in each place that has one.
VARINTS = {"an int": ("03", ""), "a bytes length": ("05", "61"), "a string length": ("06", "61"),
           "an array count": ("07", "00"), "a map count": ("08", "0000"),
           "a key length": ("0801", "6100")}

BAD_UTF8 = {
    "a lone 80": "80", "a lone bf": "bf", "an overlong NUL": "c080", "overlong c1": "c1bf",
    "overlong e0": "e09fbf", "overlong f0": "f08fbfbf", "the first surrogate": "eda080",
    "the last surrogate": "edbfbf", "a surrogate pair": "eda0bdedb08d", "U+110000": "f4908080",
    "lead byte f5": "f5808080", "five bytes": "f888808080", "byte ff": "ff",
    "one byte of two": "c3", "two bytes of three": "e282", "three bytes of four": "f09f90",
    "a low second byte": "c27f", "a high second byte": "c2c0", "a bad third byte": "e28241",
    "a bad fourth byte": "f09f9041", "a spare continuation": "c3a9a9", "a fault after NUL": "00ff"}


def placed(rule: str, description: str, value: str) -> Cases:
    yield rule, description, value
    yield rule, f"{description} as an item", "0702 00" + value
    yield rule, f"{description} as a map value", "0801 0161" + value


def with_keys(*keys: str) -> str:
    return "08" + varint(len(keys)).hex() + "".join(sized(k.encode()).hex() + "00" for k in keys)


def items() -> Cases:
    yield from each("R1", {
        "no input": "", "no second item": "0702 0300", "no map value": "0801 0161",
        "no second key": "0802 0161 0300", "nine bytes of a varint": "03" + "ff" * 9,
        "an inner array takes the last byte": "0702 0701 00", "a key length is cut": "0801 8080"})
    for place, (before, _) in list(VARINTS.items())[:-1]:
        yield "R1", f"{place} is missing", before
        yield "R1", f"{place} is cut", before + "80"
    for size in 0, 1, 4, 7:
        yield from placed("R1", f"{size} bytes of a float", "04" + "3f" * size)
    for tag in "09", "0a", "10", "7b", "7f", "80", "88", "ff":
        yield from placed("R2", f"tag {tag}", tag)
    for place, (before, after) in VARINTS.items():
        for description, number in {
                "bit 64": "81" + "80" * 8 + "02", "a tenth byte of 7f": "ff" * 9 + "7f",
                "eleven bytes": "81" + "80" * 9 + "01"}.items():
            yield "R3", f"{description} in {place}", before + number + after
        yield "R4", f"zero in two bytes as {place}", before + "8000" + "00" * (before == "0801")
        for size in 2, 3, 9, 10:
            yield "R4", f"one in {size} bytes as {place}", \
                before + "81" + "80" * (size - 2) + "00" + after
    yield from placed("R3", "two to the 64", "03" + "80" * 9 + "02")
    yield from placed("R4", "128 in three bytes", "03 808100")
    for rule, description, bits in (
            ("R5", "the usual NaN", "7ff8000000000000"),
            ("R5", "a negative NaN", "fff8000000000000"),
            ("R5", "the least NaN", "7ff0000000000001"), ("R5", "all bits set", "ff" * 8),
            ("R6", "infinity", "7ff0000000000000"), ("R6", "minus infinity", "fff0000000000000"),
            ("R7", "negative zero", "8000000000000000")):
        yield from placed(rule, description, "04" + bits)


def limits() -> Cases:
    for outer, opening in {"arrays": "0701", "maps": "080100"}.items():
        for inner, value in {"an empty array": "0700", "an empty map": "0800",
                             "an array": "070100", "a map": "08010000"}.items():
            yield "R8", f"{inner} inside 512 {outer}", opening * 512 + value
    yield "R8", "arrays and maps count together", "0701 080100" * 256 + "0700"
    yield "R8", "in a later item", "0702 0700" + "0701" * 511 + "0700"
    yield "R8", "ten thousand arrays", "0701" * 10000 + "00"
    for place, (before, after) in list(VARINTS.items())[1:]:
        for description, size in {"3": 3, "2^31": 2**31, "2^32 + 1": 2**32 + 1, "2^63": 2**63,
                                  "2^63 + 1": 2**63 + 1, "2^64 - 1": 2**64 - 1}.items():
            yield "R9", f"{description} as {place}", before + varint(size).hex() + after
    for kind, tag in {"bytes": "05", "string": "06", "array": "07", "map": "08"}.items():
        yield from placed("R9", f"{kind} of one with nothing left", tag + "01")
    yield from each("R9", {
        "one entry in one byte": "0801 00", "two entries in three bytes": "0802 000000",
        "a string one byte short": "068001" + "61" * 127, "three items in two bytes": "0703 0000"})


def strings() -> Cases:
    for description, raw in BAD_UTF8.items():
        content = sized(bytes.fromhex(raw)).hex()
        yield "R10", f"{description} in a string", "06" + content
        yield "R10", f"{description} in a key", "0801" + content + "00"
    for at in 7, 8, 15, 16, 31, 32, 63, 64, 130:
        yield "R10", f"a fault at {at} of a long string", \
            "06" + sized(b"a" * at + b"\xe2\x82" + b"a" * 40).hex()
    yield from placed("R10", "a fault after a wide character", "0605 f09f908d ff")
    yield "R10", "the next byte would complete a string", "0702 0601c3 a9"
    yield "R10", "the next byte would complete a key", "0801 01c3 a9"
    yield "R10", "a fault in the second key", "0802 016100 01ff00"


def order() -> Cases:
    for description, keys in {
            "one letter": ("a", "a"), "the empty key": ("", ""), "a wide key": ("\u00e9",) * 2,
            "a key with a NUL": ("a\0b",) * 2, "a long key": ("k" * 130,) * 2,
            "the last two of three": ("a", "b", "b"),
            "a prototype key": ("__proto__",) * 2}.items():
        yield "R11", description, with_keys(*keys)
    yield from placed("R11", "different values", "0802 0161 0302 0161 0304")
    yield "R11", "around an inner map", "0802 0162" + with_keys("a") + "0162 00"
    for description, keys in {
            "the empty key last": ("a", ""), "a prefix last": ("aa", "a"),
            "shorter first": ("b", "aa"), "capitals last": ("a", "Z"), "numeric order": ("9", "10"),
            "signed bytes": ("\u00e9", "z"), "UTF-16 order": ("\U0001f40d", "\uff5e"),
            "differing after a NUL": ("a\0b", "a\0a"), "a trailing NUL first": ("a\0", "a"),
            "a repeat that is not adjacent": ("a", "b", "a"), "the last two": ("a", "c", "b"),
            "little-endian words": ("ba" * 4, "ab" * 4), "by length bytes": ("b", "a" * 128),
            **{f"differing after {n} bytes": ("k" * n + "b", "k" * n + "a")
               for n in (7, 8, 16, 32, 64)}}.items():
        yield "R12", description, with_keys(*keys)
    yield from placed("R12", "b before a", with_keys("b", "a"))
    yield "R12", "around an inner map", "0802 0163" + with_keys("a") + "0162 00"
    for kind, value in {
            "null": "00", "true": "02", "an int": "0302", "a float": "04" + "00" * 8,
            "bytes": "0500", "a string": "060161", "an empty array": "0700", "an array": "070100",
            "an empty map": "0800", "a map": "08010000"}.items():
        yield "R13", f"a zero after {kind}", value + "00"
    yield from each("R13", {"a line feed": "00 0a", "a second document": "0302 0302"})
    for winner, description, document in (
            ("R3", "a tenth byte before the end", "03" + "80" * 10),
            ("R3", "too large before overlong", "03" + "80" * 10 + "00"),
            ("R1", "the end before a NaN", "04 7ff80000000000"),
            ("R4", "overlong before too long", "06 ff00"),
            ("R9", "length before UTF-8", "06 02 ff"),
            ("R9", "key length before UTF-8", "0801 03ffff"),
            ("R9", "count before a bad item", "0702 09"),
            ("R9", "count before a bad key", "0802 01ff00"),
            ("R8", "depth before a missing count", "0701" * 512 + "07"),
            ("R8", "depth before an overlong count", "0701" * 512 + "088000"),
            ("R8", "depth before a large count", "0701" * 512 + "077f"),
            ("R2", "a bad tag at full depth", "0701" * 512 + "09"),
            ("R10", "UTF-8 before key order", "0802 016200 0261ff00"),
            ("R10", "a key before its value", "0801 01ff 09"),
            ("R11", "a repeat before its value", "0802 016100 0161 09"),
            ("R12", "order before the value", "0802 016200 0161 09"),
            ("R12", "order before a missing value", "0802 016200 0161"),
            ("R12", "order before a later repeat", with_keys("b", "a", "a")),
            ("R2", "a value before the next key", "0802 016209 016100"),
            ("R10", "UTF-8 before a later bad tag", "0702 0601ff 09"),
            ("R7", "a fault before trailing bytes", "04 8000000000000000 00"),
            ("R13", "trailing bytes are not read", "00 ff"),
            ("R2", "a count is held to the whole input", "0703 0702 09 00")):
        yield f"R14 {winner}", description, document


def refused_bytes() -> Cases:
    for group in items, limits, strings, order:
        yield from group()
