"""Draws the rates as bars, on one linear scale."""

from typing import NamedTuple

WIDTH, LEFT, LONGEST_BAR = 800, 230, 430
TOP, BAR_HEIGHT, GROUP_GAP = 52, 18, 14


class Bar(NamedTuple):
    workload: str
    server: str
    per_second: float
    ours: bool


def svg(title, bars):
    scale = LONGEST_BAR / max(bar.per_second for bar in bars)
    shapes, y, workload = [], TOP - GROUP_GAP, None
    for bar in bars:
        if bar.workload != workload:
            y, workload = y + GROUP_GAP, bar.workload
            shapes.append(f'<text x="{LEFT - 10}" y="{y + 13}" text-anchor="end" font-weight="600">{workload}</text>')
        length = max(1, round(bar.per_second * scale))
        colour = "#0b7285" if bar.ours else "#adb5bd"
        shapes.append(f'<rect x="{LEFT}" y="{y}" width="{length}" height="{BAR_HEIGHT - 2}" fill="{colour}"/>')
        shapes.append(f'<text x="{LEFT + length + 6}" y="{y + 13}">{bar.per_second:,.0f} {bar.server}</text>')
        y += BAR_HEIGHT
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 16}" width="{WIDTH}" role="img"'
            ' font-family="system-ui, sans-serif" font-size="13" fill="#212529">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
            f'<text x="16" y="28" font-size="15" font-weight="600">{title}</text>',
            *shapes,
            "</svg>\n",
        ]
    )
