"""The generated part of docs/performance.md."""

import os
import platform
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

BEGIN = "<!-- scripts/benchmark rewrites what follows; edit only outside these two marks -->\n"
END = "<!-- end of what scripts/benchmark rewrites -->\n"


def said_by(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"


def machine() -> str:
    cpu = dict(re.findall(r"(?m)^(.*?):\s*(.*)", said_by("env", "LC_ALL=C", "lscpu")))
    # A virtual machine may give several generations of CPU one name.
    family = f", family {cpu['CPU family']}" if "CPU family" in cpu else ""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{cpu.get('Model name', 'unknown CPU')} ({platform.machine()}{family}), "
        f"{len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}"
    )


def split(page: Path) -> tuple[str, str]:
    """What stands before and after the generated part."""
    before, _, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise SystemExit(f"benchmark: {page} must have these two lines:\n{BEGIN}{END}")
    return before, after


def rewrite(page: Path, sections: Mapping[str, str]) -> None:
    before, after = split(page)
    body = "".join(f"\n## {title}\n\n{content}" for title, content in sections.items())
    draft = page.with_suffix(".new")
    draft.write_text(f"{before}{BEGIN}{body}\n{END}{after}", encoding="utf-8")
    draft.replace(page)
