"""One line of the target table, and the table as text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 20 else f"{ratio:.0f}x"


@dataclass(frozen=True)
class Figure:
    """Ratios by input. A speed is their time over ours; a cost is ours over theirs."""

    operation: str
    inputs: str
    against: str
    ratios: Mapping[str, float]
    target: float | None = None  # for the geometric mean
    bound: float | None = None  # for every single input
    is_cost: bool = False

    @property
    def mean(self) -> float:
        return math.exp(sum(map(math.log, self.ratios.values())) / len(self.ratios))

    @property
    def worst(self) -> tuple[str, float]:
        return (max if self.is_cost else min)(self.ratios.items(), key=lambda item: item[1])

    @property
    def met(self) -> bool | None:
        """None where nothing is asked."""
        verdicts = [
            ratio <= limit if self.is_cost else ratio >= limit
            for ratio, limit in ((self.mean, self.target), (self.worst[1], self.bound))
            if limit is not None
        ]
        return all(verdicts) if verdicts else None

    def cells(self) -> list[str]:
        sign = "≤" if self.is_cost else "≥"
        limits = (("", self.target), ("each ", self.bound))
        name, ratio = self.worst
        return [
            self.operation,
            self.inputs,
            self.against,
            times(self.mean),
            ", ".join(f"{which}{sign} {limit:g}x" for which, limit in limits if limit),
            f"{times(ratio)} {name}" if len(self.ratios) > 1 else "",
            {True: "met", False: "MISSED", None: ""}[self.met],
        ]


def markdown_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Padded, so that it also reads well on a terminal."""
    cells = [[cell.replace("|", "\\|") for cell in row] for row in (head, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    return "".join("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in cells)


def table(figures: Sequence[Figure]) -> str:
    """Speeds, then costs."""
    tables = []
    for is_cost, ratio in ((False, "Speed"), (True, "Cost")):
        rows = [figure.cells() for figure in figures if figure.is_cost == is_cost]
        head = ["Operation", "Inputs", "Against", ratio, "Target", "Worst", "Verdict"]
        if rows:
            tables.append(markdown_table(head, rows))
    return "\n".join(tables)
