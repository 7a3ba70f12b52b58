"""Seeded JSON texts of one line that a form accepts, spelled in many ways."""

import json
import random
import struct

# Where escapes, the lengths of UTF-8 and the two orders of keys change.
RANGES = [(0x20, 0x7e)] * 6 + [(0, 0x1f), (0x22, 0x22), (0x5c, 0x5c), (0x7f, 0x7ff),
                               (0x800, 0xd7ff), (0xe000, 0xffff), (0x10000, 0x10ffff)]
INTEGER_BITS = {"jcs": 80, "matrix": 53, "tuf": 63}


class Generator(random.Random):
    def characters(self):
        count = self.choice([0, 1, 1, 2, 3, 8, 70])
        ranges = self.choice([RANGES, RANGES[:1]])
        return "".join(chr(self.randint(*self.choice(ranges))) for _ in range(count))

    def string(self, content):
        return json.dumps(content, ensure_ascii=self.random() < 0.3)

    def number(self, form):
        sign = self.choice(["", "", "-"])
        if form != "jcs" or self.random() < 0.3:
            return sign + str(self.getrandbits(self.randint(1, INTEGER_BITS[form])))
        bits = self.randrange(0x7fd << 52)
        double = self.choice([struct.unpack("d", struct.pack("Q", bits))[0],
                              self.random() * 10**self.randint(-9, 23),
                              self.getrandbits(20) / 2**self.randrange(60)])
        return sign + format(double, self.choice(["", "", ".3f", ".15e", ".19E"]))

    def joined(self, parts):
        return self.choice([",", ",", ", ", " \t, "]).join(parts)

    def value(self, form, depth):
        count = self.choice([0, 1, 2, 3, 4, 5, 20])
        match self.randrange(0 if depth else 2, 7):
            case 0:
                return f"[{self.joined(self.value(form, depth - 1) for _ in range(count))}]"
            case 1:
                prefix = self.choice(["", self.characters()])
                keys = dict.fromkeys(prefix + self.characters() for _ in range(count))
                members = (f"{self.string(key)}:{self.value(form, depth - 1)}" for key in keys)
                return f"{{{self.joined(members)}}}"
            case 2:
                return self.choice(["null", "true", "false"])
            case 3 | 4:
                return self.string(self.characters())
        return self.number(form)


def values(form, count, seed=0):
    generator = Generator(f"{form} {seed}")
    return [generator.value(form, 3) for _ in range(count)]


def messages(form, count):
    """Objects that start with "amount":7, for a forger to change."""
    some = values(form, 8 * count)
    return [f'{{"amount":7,"data":[{",".join(some[n::count])}]}}' for n in range(count)]


def forged(message):
    changed = message.replace('"amount":7', '"amount":8').replace('"amount": 7', '"amount": 8')
    assert changed != message
    return changed
