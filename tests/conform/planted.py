"""planted.py FORM FAULT ARGUMENT...: an adapter with that fault in it, or none if it is empty."""

import json
import re
import sys
import types
import unicodedata
from pathlib import Path

from planted_faults import FAULTS
from planted_form_faults import FORM_FAULTS

VECTORS = Path(__file__).resolve().parents[2] / "vectors"


def tolerating(raw, pattern):
    """Decodes UTF-8, but lets the ill-formed sequences that match `pattern` through."""
    return re.sub(pattern, lambda found: b"?" * len(found[0]), raw).decode()


def load(form, fault=""):
    """vectors/reference.py for "canon", and otherwise vectors/forms_reference.py, which uses it."""
    names = ["reference"] if form == "canon" else ["reference", "forms_reference"]
    sources = {name: (VECTORS / f"{name}.py").read_text() for name in names}
    if fault:
        _, old, new = (FAULTS if form == "canon" else FORM_FAULTS)[fault]
        edited = [name for name in names if old in sources[name]][-1]
        sources[edited] = sources[edited].replace(old, new)
    for name, code in sources.items():
        module = sys.modules[name] = types.ModuleType(name)
        if fault:
            vars(module).update(json=json, re=re, tolerating=tolerating, unicodedata=unicodedata)
        exec(code, vars(module))
    return module


if __name__ == "__main__":
    implementation = load(*sys.argv[1:3])
    sys.exit(implementation.serve(sys.argv[-1], implementation.answer))
