"""The speeds as an SVG bar chart, which reads on a light page and on a dark one."""

import math
from collections.abc import Sequence
from html import escape

from figure import Figure, times

WIDTH, TOP, ROW = 900, 72, 22
LEFT, RIGHT = 480, 820  # the ends of the scale
INK, FAINT, MET, MISSED = "#1f2328", "#656d76", "#2f6fb3", "#d9822b"


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(content)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw(figures: Sequence[Figure]) -> str:
    most = math.ceil(max(max(figure.mean, figure.target or 0) for figure in figures))
    bottom = TOP + ROW * len(figures)
    faint = f'fill="{FAINT}"'

    def place(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * ratio / most

    parts = [
        box(0, 0, WIDTH, bottom + 34, "#fff"),
        text(16, 26, "Speed over the baseline, geometric mean", 'font-size="16" font-weight="600"'),
        box(LEFT, 40, 12, 12, MET) + text(LEFT + 18, 51, "met"),
        box(LEFT + 70, 40, 12, 12, MISSED) + text(LEFT + 88, 51, "missed, by mean or worst input"),
        box(RIGHT - 30, 38, 2, 16, INK) + text(RIGHT - 22, 51, "target"),
    ]
    for ratio in range(0, most + 1, math.ceil(most / 8)):
        parts.append(box(place(ratio), TOP - 4, 1, bottom - TOP + 8, "#d8dee4"))
        parts.append(text(place(ratio), bottom + 20, f"{ratio}x", f'{faint} text-anchor="middle"'))
    for index, figure in enumerate(figures):
        y = TOP + ROW * index
        if index == 0 or figures[index - 1].operation != figure.operation:
            parts.append(text(16, y + 15, figure.operation, 'font-weight="600"'))
            parts.append(text(204, y + 15, figure.against, faint))
        parts.append(text(LEFT - 8, y + 15, figure.inputs, 'text-anchor="end"'))
        parts.append(box(LEFT, y + 4, place(figure.mean) - LEFT, 14, MET if figure.met else MISSED))
        if figure.target:
            parts.append(box(place(figure.target) - 1, y + 1, 2, 20, INK))
        parts.append(text(WIDTH - 16, y + 15, times(figure.mean), 'text-anchor="end"'))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 34}" '
        f'font-family="sans-serif" font-size="13" fill="{INK}">\n' + "\n".join(parts) + "\n</svg>\n"
    )
