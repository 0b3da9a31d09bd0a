"""Draws docs/speed.png from the first table of docs/performance.md: python -m benchmarks.chart"""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).parent.parent / "docs"
MINERS = {"sqlmine": "#0b6e4f", "pyfim": "#9aa5b1", "rusket": "#52606d"}


def _seconds(cell: str) -> float:
    """A miner that was stopped is drawn with the time that it was given."""
    number, unit = re.search(r"([\d,]+) (m?s)", cell).groups()
    return float(number.replace(",", "")) / (1000 if unit == "ms" else 1)


def main() -> None:
    section = (DOCS / "performance.md").read_text().split("### Hard jobs")[1].split("###")[0]
    rows = [line.split(" | ") for line in section.splitlines() if " ms" in line and line[0] == "|"]
    figure, axes = plt.subplots(figsize=(8, 5.5), layout="constrained")
    for column, (miner, colour) in enumerate(MINERS.items()):
        times = [_seconds(row[2 + column]) for row in rows]
        places = [place + 0.27 * (column - 1) for place in range(len(rows))]
        axes.barh(places, times, height=0.25, color=colour, label=miner)
    axes.set_yticks(range(len(rows)), [row[0].strip("| ") for row in rows])
    axes.invert_yaxis()
    axes.set_xlabel("Seconds from a DuckDB table to all itemsets in memory; less is better")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="center right")
    figure.savefig(DOCS / "speed.png", dpi=90, metadata={"Software": None})


if __name__ == "__main__":
    main()
