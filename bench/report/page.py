"""The generated parts of docs/performance.md, each between two marks."""

import os
import platform
import re
import subprocess
from pathlib import Path

END = "<!-- end -->\n"


def said_by(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True).strip()


def machine() -> str:
    cpu = dict(re.findall(r"(?m)^(.*?):\s*(.*)", said_by("env", "LC_ALL=C", "lscpu")))
    # A virtual machine may give several generations of CPU one name.
    family = f" family {cpu['CPU family']}" if "CPU family" in cpu else ""
    vectors = " with AVX-512" if "avx512_vbmi2" in cpu.get("Flags", "") else " without AVX-512"
    return (f"{cpu.get('Model name', platform.machine())}{family}{vectors}, "
            f"{len(os.sched_getaffinity(0))} cores, "
            f"{platform.freedesktop_os_release()['PRETTY_NAME']}")


def split(page: Path, part: str) -> tuple[str, str]:
    """What stands before and after a part's figures, with the marks."""
    mark = f"<!-- scripts/benchmark {part} -->\n"
    before, _, rest = page.read_text(encoding="utf-8").partition(mark)
    _, end, after = rest.partition(END)
    if not end:
        raise SystemExit(f"benchmark: {page} must have these two lines:\n{mark}{END}")
    return before + mark, end + after


def rewrite(page: Path, part: str, figures: str) -> None:
    before, after = split(page, part)
    draft = page.with_suffix(".new")
    draft.write_text(f"{before}\n{figures.strip()}\n\n{after}", encoding="utf-8")
    draft.replace(page)
