"""Plots harm against right on the follow-ups, as the margin at which a correction is applied moves.

python -m benchmarks.reading.margin [PLOT.svg]
"""

import os
import sys
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

from benchmarks.reading.accuracy import DATA
from benchmarks.scorers.score_follow_ups import OUTCOMES, outcome
from bpmn_studio.analyst.embedded.deciding import weighing
from bpmn_studio.studio import Studio

MARGINS = (0.0, 0.3, 0.5, 0.7)


def scored(margin: float) -> Counter[str]:
    weighing.MARGIN = margin
    data = tomllib.loads((DATA / "follow-ups.toml").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BPMN_STUDIO_HOME"], path = folder, Path(folder) / "model.bpmn"
        with Studio() as studio:
            return Counter(outcome(studio, data["process"][case["process"]], case, path)[0] for case in data["case"])


def plot(points: dict[float, Counter[str]], shipped: float) -> str:
    least = min(count["right"] for count in points.values()) // 10 * 10
    most = max(count["right"] for count in points.values()) // 10 * 10 + 10
    worst = max(count["harm"] for count in points.values()) // 5 * 5 + 5

    def place(right: float, harm: float) -> tuple[float, float]:
        return round(60 + 420 * (right - least) / (most - least)), round(270 - 250 * harm / worst)

    def text(x: float, y: float, words: object, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    spots = {margin: place(count["right"], count["harm"]) for margin, count in points.items()}
    parts = [
        '<rect width="520" height="320" fill="white"/><path d="M60 15V270H490" fill="none" stroke="#666"/>',
        f'<polyline points="{" ".join(f"{x},{y}" for x, y in spots.values())}" fill="none" stroke="#36c"/>',
        *(f'<circle cx="{x}" cy="{y}" r="{6 if m == shipped else 3}" fill="#36c"/>' for m, (x, y) in spots.items()),
        *(text(x - 8, y - 8, margin, "end") for margin, (x, y) in spots.items()),
        *(text(place(right, 0)[0], 288, right) for right in range(least, most + 1, 10)),
        *(text(52, place(least, harm)[1] + 4, harm, "end") for harm in range(0, worst + 1, 5)),
        text(275, 310, "right, of 150; each point is a margin, and the large one is shipped"),
        text(20, 145, "harm"),
    ]
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 520 320" font-family="sans-serif" font-size="12">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    shipped, points = weighing.MARGIN, {}
    for margin in sorted({*MARGINS, shipped}):
        points[margin] = count = scored(margin)
        print(f"margin={margin}", *(f"{result}={count[result]}" for result in OUTCOMES), flush=True)
    if sys.argv[1:]:
        Path(sys.argv[1]).write_text(plot(points, shipped), "utf-8")


if __name__ == "__main__":
    main()
